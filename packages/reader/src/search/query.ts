import type { TermWeights } from "@deepread/store";
import type { Language } from "./language.ts";
import { type Word, wordsOf } from "./words.ts";

/** Elasticsearch takes 1,024 clauses at the least, and a search slows with each. */
const MAX_TERMS = 512;
const CHARACTER_WEIGHT = Number(process.env.CW ?? 0.7);

/** The terms of a query in each of the corpus's languages. No character in it has a meaning of its own. */
export function queryTerms(query: string, languages: Language[]): TermWeights {
  const words = wordsOf(query);
  const telling = words.filter((word) => !languages.some((language) => language.isStopWord(word)));
  const terms: TermWeights = new Map();
  for (const word of telling.length > 0 ? telling : words) {
    if (terms.size >= MAX_TERMS) break;
    for (const language of languages) terms.set(language.term(word), weightOf(word));
  }
  return terms;
}

const weightOf = ({ kind }: Word): number => (kind === "character" ? CHARACTER_WEIGHT : 1);
