import { expect, test } from "vitest";
import { withBetterWords } from "./second-look.ts";

/** A word for each character; the third has the given confidence. */
const line = (text: string, third = 95) =>
  [...text].map((text, at) => ({ text, confidence: at === 2 ? third : 95, x0: at, x1: at + 1, y0: 0, y1: 1 }));

test.each([
  ["a clearly surer reading wins", 40, 90, "无关", "支付租金后"],
  ["an unsure one does not", 0, 40, "无关", "支付祖金后"],
  ["the reading that the page repeats wins, though unsure", 60, 10, "每月租金", "支付租金后"],
  ["it stays, though the other is surer", 40, 90, "祖金", "支付祖金后"],
  ["a sure character stays", 80, 99, "每月租金", "支付祖金后"],
])("%s", (_, first, second, otherLine, expected) => {
  const own = line("支付祖金后", first);
  const words = withBetterWords(own, line("支付租金后", second), [own, line(otherLine)]);
  expect(words.map(({ text }) => text).join("")).toBe(expected);
});
