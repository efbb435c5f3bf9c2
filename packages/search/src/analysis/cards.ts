import type { Metadata, ParsedDocument } from "@deepread/core";
import type { IndexedPassage, TermWeights } from "@deepread/store";
import type { Language } from "./language.ts";
import { marginSummary } from "./margin-lines.ts";
import { labelTerms, pairsOf, termsOf } from "./terms.ts";
import { toSteps } from "./weigh-passages.ts";
import { isYear, wordsOf } from "./words.ts";

/** Cards are indexed as a separate corpus. A user's corpus cannot have `#` in its name, so the two never collide. */
export const cardCorpus = (corpus: string): string => `${corpus}#cards`;

/** Marks a term from a document's name, title or metadata, to keep it apart from the same term in its text. */
export const nameTerm = (term: string): string => `@${term}`;

/** Enough words for a cover page, or for the parties of a contract. */
const OPENING_WORDS = 300;
/** The weight of the first word, against 1 for a word of the name. It falls to half by the last. */
const OPENING_WEIGHT = 0.6;
/** The first headers and footers may hold a contract's number. Later ones name chapters. */
const MARGIN_LINES = 4;
/** The parser infers the title and may be wrong, so it weighs less than the name. */
const TITLE_WEIGHT = 0.6;
/** A document's most frequent words name its company, product or subject. */
const FREQUENT_WORDS = 100;
const FREQUENT_WEIGHT = 0.6;
/**
 * The year that a report mentions most is usually the one that it covers. Other years weigh less, by their
 * frequency.
 */
const MAIN_YEAR_WEIGHT = 1;
/** A year that weighs less is mentioned in passing. */
const LEAST_YEAR_WEIGHT = 0.1;

/** A card holds the terms that tell one document from another. It is indexed as a single passage. */
export function cardOf(
  { name, metadata }: { name: string; metadata: Metadata },
  tree: ParsedDocument,
  language: Language,
): IndexedPassage {
  const points: TermWeights = new Map();
  const add = (terms: Iterable<readonly [string, number]>): void => {
    for (const [term, weight] of terms) points.set(term, (points.get(term) ?? 0) + weight);
  };
  const named = (text: string, weight: number): [string, number][] =>
    termsOf(text, language).map((term) => [nameTerm(term), weight]);
  const texts = tree.sections.flatMap(({ title, untitled, paragraphs }) => [
    untitled ? "" : title,
    ...paragraphs.map(({ text }) => text),
  ]);
  add(new Map([...named(tree.title, TITLE_WEIGHT), ...named([name, ...Object.values(metadata)].join("\n"), 1)]));
  add(openingTerms(texts, language));
  add(frequentTerms(texts, language));
  for (const { text } of marginSummary(tree).slice(0, MARGIN_LINES)) {
    // The year in a footer is often that of the filing or of the template, and not the document's.
    for (const term of labelTerms(text, language))
      if (!points.has(term) && !isYear(term)) points.set(term, OPENING_WEIGHT);
  }
  const terms = new Map(points.entries().map(([term, weight]) => [term, toSteps(weight)]));
  return { sec_id: 0, para_idx: 0, path: [], pages: [], text: "", terms };
}

function openingTerms(texts: string[], language: Language): TermWeights {
  const words = texts.values().flatMap(wordsOf).take(OPENING_WORDS).toArray();
  const weighed = [words.map(language.term), pairsOf(words, language)].flatMap((terms) =>
    terms.map((term, position): [string, number] => [term, OPENING_WEIGHT / (1 + position / OPENING_WORDS)]),
  );
  return new Map(weighed.reverse());
}

function frequentTerms(texts: string[], language: Language): [string, number][] {
  const counts = new Map<string, number>();
  for (const text of texts) {
    for (const word of wordsOf(text)) {
      if (word.kind === "character" || language.isStopWord(word)) continue;
      const term = language.term(word);
      counts.set(term, (counts.get(term) ?? 0) + 1);
    }
  }
  const ranked = [...counts].sort((a, b) => b[1] - a[1]);
  const years = ranked.filter(([term]) => isYear(term));
  const words = ranked.filter(([term]) => !isYear(term)).slice(0, FREQUENT_WORDS);
  return [
    ...words.map(([term, count]): [string, number] => [
      term,
      FREQUENT_WEIGHT * Math.sqrt(count / (words[0]?.[1] ?? count)),
    ]),
    ...years
      .map(([term, count]): [string, number] => [term, MAIN_YEAR_WEIGHT * (count / (years[0]?.[1] ?? count)) ** 2])
      .filter(([, weight]) => weight > LEAST_YEAR_WEIGHT),
  ];
}
