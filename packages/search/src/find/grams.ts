/**
 * Grams let the index rule out documents for `find`. Every gram of a phrase is a gram of any text in which
 * `literalMatcher` finds it, even where the phrase begins or ends within a word. A document that lacks one is not read.
 * Stored grams must never be compared with those of other rules, so a change here needs a new table and index for them.
 */

import { GRAM_FILTERS, type TreeText } from "@deepread/store";
import { fold } from "../analysis/fold.ts";

/** Each of these counts as a word, since nothing shows where their words end. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー`;
const CHARACTER_WORD = new RegExp(`[${UNSPACED}]`, "u");
const WORD = new RegExp(String.raw`[${UNSPACED}]|[[\p{L}\p{M}\p{N}]--[${UNSPACED}]]+`, "gv");

/** Runs of this many letters within a word. A long document has most short runs, so longer ones are taken too. */
const RUNS = [7, 5, 3];
/**
 * How many letters a pair of words takes from the end of the first and from the start of the second. A phrase may begin
 * or end within a word, so a short word there suits only a short reach. Long reaches tell more words apart.
 */
const PAIR_REACHES = [
  { back: 3, ahead: 3 },
  { back: 5, ahead: 5 },
  { back: 6, ahead: 2 },
  { back: 2, ahead: 6 },
];
/** A word is also taken with this much of both its neighbours. That finds a rare phrase of common words. */
const TRIPLE_REACHES = [2, 4];

const REACHES = [...PAIR_REACHES.flatMap(({ back, ahead }) => [back, ahead]), ...TRIPLE_REACHES];
const [SHORTEST_RUN, SHORTEST_REACH, LONGEST_REACH] = [Math.min(...RUNS), Math.min(...REACHES), Math.max(...REACHES)];

/** About 2,000 pages. The grams of a longer text would take hundreds of megabytes to make, and rule out little. */
const MOST_CHARACTERS = 6_000_000;

/** The more grams, the fewer documents are left, but the gain soon ends. */
const MOST_PHRASE_GRAMS = 200;

/** Hashes of a word, and of its first and last letters by their number. A whole word that is shorter gives all it has. */
interface Word {
  whole: number;
  starts: number[];
  ends: number[];
}

/** Grams may repeat. Undefined for a document so long that `find` is to read it always. */
export function gramsOfTree({ sections, furniture }: TreeText): number[] | undefined {
  const body = sections.flatMap(({ title, paragraphs }) => [title, ...paragraphs.map(({ text }) => text)]);
  const texts = [...new Set([...body, ...furniture.map(({ text }) => text)])];
  if (texts.reduce((sum, text) => sum + text.length, 0) > MOST_CHARACTERS) return undefined;
  const grams: number[] = [];
  const known = new Map<string, Word>();
  const wordOf = (text: string): Word => {
    let word = known.get(text);
    if (!word) {
      word = hashWord(text, false);
      known.set(text, word);
      addRuns(grams, text);
    }
    return word;
  };
  for (const text of texts) addNeighbours(grams, fold(text).match(WORD)?.map(wordOf) ?? []);
  return grams;
}

/** Those that rule out most come first. Empty when the phrase is too short for the index to help. */
export function gramsOfPhrase(phrase: string): number[] {
  const folded = fold(phrase).trim();
  const found = [...folded.matchAll(WORD)];
  const words = found.map(({ 0: text, index }) => {
    const isAtEdge = index === 0 || index + text.length === folded.length;
    return hashWord(text, isAtEdge && !CHARACTER_WORD.test(text));
  });
  const grams: number[] = [];
  addNeighbours(grams, words);
  for (const [text] of found) addRuns(grams, text);
  return [...new Set(grams)].slice(0, MOST_PHRASE_GRAMS);
}

function hashWord(text: string, mayBeCut: boolean): Word {
  const word: Word = { whole: hashed(text, 0, text.length), starts: [], ends: [] };
  for (let reach = 0; reach <= (mayBeCut ? Math.min(LONGEST_REACH, text.length) : LONGEST_REACH); reach++) {
    word.starts.push(hashed(text, 0, Math.min(reach, text.length)));
    word.ends.push(hashed(text, Math.max(0, text.length - reach), text.length));
  }
  return word;
}

function addRuns(grams: number[], word: string): void {
  for (const length of RUNS) {
    for (let start = 0; start + length <= word.length; start++)
      grams.push(placed(hashed(word, start, start + length), hashed(word, start, start + SHORTEST_RUN)));
  }
}

function addNeighbours(grams: number[], words: Word[]): void {
  let first: Word | undefined;
  let second: Word | undefined;
  for (const word of words) {
    const joint = joined(second?.ends[SHORTEST_REACH] ?? 0, word.starts[SHORTEST_REACH] ?? 0);
    for (const { back, ahead } of PAIR_REACHES) {
      const end = second?.ends[back];
      const start = word.starts[ahead];
      if (end !== undefined && start !== undefined) grams.push(placed(joined(end, start), joint));
    }
    for (const reach of TRIPLE_REACHES) {
      const end = first?.ends[reach];
      const start = word.starts[reach];
      if (second && end !== undefined && start !== undefined)
        grams.push(placed(joined(joined(end, second.whole), start), joint));
    }
    first = second;
    second = word;
  }
}

/** Grams that share a few letters go into the same filter, so that a phrase needs about one filter for each word. */
const placed = (gram: number, shared: number): number =>
  Math.imul(gram, GRAM_FILTERS) | ((shared ^ (shared >>> 16)) & (GRAM_FILTERS - 1));

/** FNV-1a of a piece of a word. It is written out because slicing would make a string for each gram. */
function hashed(text: string, from: number, to: number): number {
  let hash = 0x811c9dc5;
  for (let at = from; at < to; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash | 0;
}

const joined = (first: number, second: number): number => Math.imul(first ^ (first >>> 15), 0x85ebca6b) ^ second;
