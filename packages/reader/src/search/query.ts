import type { TermWeights } from "@deepread/store";
import type { Language } from "./language.ts";
import { type Word, wordsOf } from "./words.ts";

/** Elasticsearch takes 1,024 clauses at the least, and a search slows with each. */
const MAX_TERMS = 512;
const CHARACTER_WEIGHT = Number(process.env.CW ?? 0.7);
const E = (k: string, d: number): number => Number(process.env[k] ?? d);

export interface Query {
  /** In each of the corpus's languages. */
  terms: TermWeights;
  languages: Language[];
  words: Word[];
}

/** No character in a query has a meaning of its own. */
export function parseQuery(query: string, languages: Language[]): Query {
  const all = wordsOf(query);
  const telling = all.filter((word) => !languages.some((language) => language.isStopWord(word)));
  const words = telling.length > 0 ? telling : all;
  const terms: TermWeights = new Map();
  const add = (term: string, weight: number): void => {
    if (terms.size < MAX_TERMS && weight > 0)
      terms.set(term, terms.has(term) ? Math.min(weight * 2, (terms.get(term) ?? 0) + weight * E("QT", 0)) : weight);
  };
  for (const word of words) for (const term of new Set(languages.map((l) => l.term(word)))) add(term, weightOf(word));
  for (const word of words) if (word.capitals) add(`_${word.text}`, E("AW", 0));
  words.forEach((word, i) => {
    const before = words[i - 1];
    if (before && word.kind === "letters" && before.kind === "letters")
      for (const l of languages) add(`${l.term(before)}_${l.term(word)}`, E("PW", 0));
  });
  return { terms, languages, words };
}

const weightOf = ({ kind, text }: Word): number =>
  kind === "character" ? CHARACTER_WEIGHT : /^\d/.test(text) ? E("NW", 1) : 1;
