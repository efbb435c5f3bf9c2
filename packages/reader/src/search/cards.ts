import type { Metadata, ParsedDocument } from "@deepread/core";
import type { IndexedPassage, TermWeights } from "@deepread/store";
import type { Language } from "./language.ts";
import { toSteps } from "./weigh-passages.ts";
import { wordsOf } from "./words.ts";

/** Cards are indexed as a corpus of their own. No corpus's name holds this character. */
export const cardCorpus = (corpus: string): string => `${corpus}#cards`;

const OPENING_WORDS = 200;

/** What tells one document from another: its name, title, metadata and opening words. */
export function cardOf(
  { name, metadata }: { name: string; metadata: Metadata },
  tree: ParsedDocument,
  language: Language,
): IndexedPassage {
  const terms: TermWeights = new Map();
  const add = (term: string, points: number): void => {
    terms.set(term, Math.max(terms.get(term) ?? 0, toSteps(points)));
  };
  for (const word of wordsOf([name, tree.title, ...Object.values(metadata)].join("\n"))) add(language.term(word), 1);
  const opening = tree.sections
    .values()
    .flatMap(({ title, paragraphs }) => [title, ...paragraphs.map(({ text }) => text)])
    .flatMap(wordsOf)
    .take(OPENING_WORDS);
  for (const word of opening) add(language.term(word), 0.5);
  return { sec_id: 0, para_idx: 0, path: [], pages: [], text: "", terms };
}
