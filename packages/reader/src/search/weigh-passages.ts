import { type IndexedPassage, MAX_TERM_WEIGHT, type Passage } from "@deepread/store";
import type { Language } from "./language.ts";
import { wordsOf } from "./words.ts";

const K1 = Number(process.env.K1 ?? 1.2);
const B = Number(process.env.B ?? 0.5);
/** A passage's own heading says what it is about as well as this many mentions; each heading above it, half as well. */
const HEADING_MENTIONS = Number(process.env.HM ?? 1);
const HEADING_DECAY = Number(process.env.HD ?? 0.5);

/** The index keeps whole numbers. The highest weight of BM25 in a long document is about 16. */
export const STEPS_PER_POINT = 32;

export const toSteps = (points: number): number =>
  Math.min(Math.max(Math.round(points * STEPS_PER_POINT), 1), MAX_TERM_WEIGHT);

export const rarity = (holding: number, all: number): number => Math.log(1 + (all - holding + 0.5) / (holding + 0.5));

/**
 * BM25 over text and heading path, with the statistics of this document alone. A company's name is rare in a corpus
 * and says nothing within its own report; and so no other document can change how this one's passages rank.
 */
export function weighPassages(passages: Passage[], language: Language): IndexedPassage[] {
  const termsOf = (text: string): string[] => wordsOf(text).map(language.term);
  const texts = passages.map(({ text }) => termsOf(text));
  const meanLength = texts.reduce((sum, terms) => sum + terms.length, 0) / texts.length || 1;
  const headings = new Map<string, Set<string>>();
  const holding = new Map<string, number>();

  const mentions = passages.map(({ path }, position) => {
    const terms = texts[position] ?? [];
    const each = 1 / (1 - B + (B * terms.length) / meanLength);
    const counts = new Map<string, number>();
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + each);
    path.forEach((title, depth) => {
      const heading = headings.get(title) ?? new Set(termsOf(title));
      headings.set(title, heading);
      const worth = HEADING_MENTIONS * HEADING_DECAY ** (path.length - 1 - depth);
      for (const term of heading) counts.set(term, (counts.get(term) ?? 0) + worth);
    });
    for (const [term, count] of counts) holding.set(term, (holding.get(term) ?? 0) + Math.min(count / each, 1));
    return counts;
  });

  return passages.map((passage, position) => {
    const terms = mentions[position] ?? new Map<string, number>();
    for (const [term, count] of terms) {
      terms.set(term, toSteps((rarity(holding.get(term) ?? 0, passages.length) * count * (K1 + 1)) / (count + K1)));
    }
    return { ...passage, terms };
  });
}
