import type { TermWeights } from "@deepread/store";
import { nameTerm } from "./cards.ts";
import type { Language } from "./language.ts";
import { pairsOf } from "./terms.ts";
import { type Word, wordsOf } from "./words.ts";

/** Elasticsearch takes 1,024 clauses at the least, and a search slows with each. */
const MAX_TERMS = 400;
/** A single Chinese character is sometimes a word, and more often a part of one. */
const CHARACTER_WEIGHT = 0.4;
/** A pair scores on top of its two words. */
const PAIR_WEIGHT = 0.8;
/** File names run words together: AmericanWaterWorks.pdf. */
const JOINED_WORDS = [2, 3];

/** Terms in each of the corpus's languages. */
export interface Query {
  /** For passages, and the text on cards. */
  terms: TermWeights;
  /** For the names on cards. */
  names: TermWeights;
}

/** No character in a query has a meaning of its own. */
export function parseQuery(query: string, languages: Language[]): Query {
  const all = wordsOf(query);
  const telling = all.filter((word) => !languages.some((language) => language.isStopWord(word)));
  const words = telling.length > 0 ? telling : all;
  const weighed = (some: Word[]): [string, number][] =>
    some.flatMap((word) =>
      languages.map(({ term }): [string, number] => [term(word), word.kind === "character" ? CHARACTER_WEIGHT : 1]),
    );
  const pairs = languages.flatMap((language) => pairsOf(all, language));
  return {
    terms: firstOf([...weighed(words), ...pairs.map((pair): [string, number] => [pair, PAIR_WEIGHT])]),
    names: firstOf(weighed([...words, ...joined(words)]).map(([term, weight]) => [nameTerm(term), weight])),
  };
}

const firstOf = (terms: [string, number][]): TermWeights => new Map(new Map(terms).entries().take(MAX_TERMS));

function joined(words: Word[]): Word[] {
  return JOINED_WORDS.flatMap((length) =>
    words.flatMap((_, start): Word[] => {
      const run = words.slice(start, start + length);
      const isName = run.length === length && run.every(({ kind }) => kind === "letters");
      return isName ? [{ kind: "letters", text: run.map(({ text }) => text).join("") }] : [];
    }),
  );
}
