import fc from "fast-check";
import { expect, it } from "vitest";
import { gramsOfTree } from "./grams.ts";
import { literalPattern } from "./matcher.ts";

const found = (phrase: string, text: string) =>
  literalPattern(phrase)
    .matcher(text)
    .map(({ start, end }) => text.slice(start, end));

it.each([
  ["societe generale", "Société Générale"],
  ["café", "CAFE\u0301"],
  ["Strasse", "Straße"],
  ["Łódź Ærø", "Lodz Aero"],
  ["office", "oﬃce"],
  ["agreement", "agree\u00adment"],
  ["οδος", "ΟΔΌΣ"],
  ["§14(c)(3)", "§\u00a014 (c) (3)"],
  ["§ 14 (c)", "§14（c）"],
  ["No. 5", "No.5"],
  ["5%", "5 ％"],
  ["第14条", "第 14 條"],
  ["臺灣發展", "台湾发展"],
  ["it's", "it’s"],
])("finds %s in %s, at its place in the text as written", (phrase, text) => {
  expect(found(phrase, `Maße ﬁ é: ${text}; ß ${text}.`)).toEqual([text, text]);
});

it.each([
  ["102", "10²"],
  ["a = b", "a ≠ b"],
  ["therapist", "the rapist"],
  ["14", "1 4"],
  ["1.5", "1. 5"],
  ["14(c)", "14\n(c)"],
  ["かき", "がき"],
])("does not take %s for %s", (phrase, text) => {
  expect(found(phrase, text)).toEqual([]);
});

it("gives a phrase only grams that the text has, wherever it matches", () => {
  const unit = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...'aeiß  \n.(§1"\\＂＼é\u0301\u00ad國国ΣΙ') },
    fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 }),
    fc.string({ unit: "binary", minLength: 1, maxLength: 1 }),
  );
  const texts = fc.string({ unit, minLength: 10, maxLength: 40 });
  fc.assert(
    fc.property(texts, fc.nat(9), fc.nat(30), (text, start, length) => {
      const phrase = text.slice(start, start + length);
      const { matcher, grams } = literalPattern(phrase);
      fc.pre(/\S/.test(phrase) && matcher(text).length > 0);
      const held = new Set(gramsOfTree({ sections: [{ title: "", paragraphs: [{ text }] }], furniture: [] }));
      return grams.every((gram) => held.has(gram));
    }),
    { numRuns: 2000 },
  );
});

it("gives no grams for a document of thousands of pages, so that it is never ruled out", () => {
  const paragraphs = Array.from({ length: 7 }, (_, n) => ({ text: `${n} word`.repeat(170_000) }));
  expect(gramsOfTree({ sections: [{ title: "", paragraphs }], furniture: [] })).toBeUndefined();
});
