import { expect, test } from "vitest";
import { withLostPoint } from "./marks.ts";

const digit = (x0: number) => ({ x0, y0: 0, x1: x0 + 12, y1: 20, ink: 90 });
const dot = (x0: number, y1: number) => ({ x0, y0: y1 - 3, x1: x0 + 3, y1, ink: 9 });
const word = { x0: 0, y0: 0, x1: 50, y1: 20, text: "235", confidence: 90 };

test("a decimal point that the ink shows is put back", () => {
  expect(withLostPoint(word, [digit(0), digit(14), dot(29, 20), digit(35)]).text).toBe("23.5");
});

test("a speck above the baseline, or a comma below it, is no decimal point", () => {
  expect(withLostPoint(word, [digit(0), digit(14), dot(29, 12), digit(35)]).text).toBe("235");
  expect(withLostPoint(word, [digit(0), digit(14), dot(29, 24), digit(35)]).text).toBe("235");
});
