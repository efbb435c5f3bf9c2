import type { ParsedDocument } from "@deepread/core";
import { fold } from "./fold.ts";
import type { Word } from "./words.ts";

type Rules = [{ stemmer(word: string): string }, { stopwords: string[] }];

/**
 * Also used for languages without rules here. English rules leave other scripts alone, and do Latin ones
 * little harm.
 */
const DEFAULT_LANGUAGE = "eng";

const loadEnglish = async (): Promise<Rules> => [
  { stemmer: (await import("porter2")).stem },
  await import("@orama/stopwords/english"),
];

/** By ISO 639-3 code. */
const RULES: Record<string, () => Promise<Rules>> = {
  arb: () => Promise.all([import("@orama/stemmers/arabic"), import("@orama/stopwords/arabic")]),
  bul: () => Promise.all([import("@orama/stemmers/bulgarian"), import("@orama/stopwords/bulgarian")]),
  deu: () => Promise.all([import("@orama/stemmers/german"), import("@orama/stopwords/german")]),
  ell: () => Promise.all([import("@orama/stemmers/greek"), import("@orama/stopwords/greek")]),
  fra: () => Promise.all([import("@orama/stemmers/french"), import("@orama/stopwords/french")]),
  hun: () => Promise.all([import("@orama/stemmers/hungarian"), import("@orama/stopwords/hungarian")]),
  ind: () => Promise.all([import("@orama/stemmers/indonesian"), import("@orama/stopwords/indonesian")]),
  ita: () => Promise.all([import("@orama/stemmers/italian"), import("@orama/stopwords/italian")]),
  nld: () => Promise.all([import("@orama/stemmers/dutch"), import("@orama/stopwords/dutch")]),
  por: () => Promise.all([import("@orama/stemmers/portuguese"), import("@orama/stopwords/portuguese")]),
  ron: () => Promise.all([import("@orama/stemmers/romanian"), import("@orama/stopwords/romanian")]),
  rus: () => Promise.all([import("@orama/stemmers/russian"), import("@orama/stopwords/russian")]),
  spa: () => Promise.all([import("@orama/stemmers/spanish"), import("@orama/stopwords/spanish")]),
  swe: () => Promise.all([import("@orama/stemmers/swedish"), import("@orama/stopwords/swedish")]),
  tur: () => Promise.all([import("@orama/stemmers/turkish"), import("@orama/stopwords/turkish")]),
  ukr: () => Promise.all([import("@orama/stemmers/ukrainian"), import("@orama/stopwords/ukrainian")]),
};

/** A sample shorter than the least is more often identified wrongly than rightly. */
const SAMPLE_CHARACTERS = { least: 100, most: 2000 };
const SAMPLE_PARAGRAPHS = 20;
/** Another language is chosen only if English scores below this, because tables and names can resemble any language. */
const CLEAR_LEAD = 0.93;
const STEMS_KEPT = 100_000;

export interface Language {
  /** The word as it is indexed. Stems have a prefix for their language, so those of different languages never match. */
  term(word: Word): string;
  /** The term of the word as it is typed without accents, if a stemmer makes another of that: "lumière", "lumiere". */
  plainTerm(word: Word): string | undefined;
  isStopWord(word: Word): boolean;
}

const loaded = new Map<string, Promise<Language>>();

export const loadLanguage = (code: string): Promise<Language> => load(code, true);

/** Makes the terms of the first version of the index, which dropped accents and folded nothing else. */
export const loadUnfoldedLanguage = (code: string): Promise<Language> => load(code, false);

function load(code: string, folds: boolean): Promise<Language> {
  const key = `${code} ${folds}`;
  const language = loaded.get(key) ?? (RULES[code] ?? loadEnglish)().then((rules) => toLanguage(code, rules, folds));
  loaded.set(key, language);
  return language;
}

function toLanguage(code: string, [{ stemmer }, { stopwords }]: Rules, folds: boolean): Language {
  const plain = (word: string): string => (folds ? fold(word) || word : withoutAccents(word));
  const prefix = code === DEFAULT_LANGUAGE ? "" : `${code}@`;
  const stems = new Map<string, string>();
  const stemOf = (word: string): string => {
    let stem = stems.get(word);
    if (stem === undefined) {
      if (stems.size === STEMS_KEPT) stems.clear();
      stem = prefix + plain(stemmer(word) || word);
      stems.set(word, stem);
    }
    return stem;
  };
  const stopWords = new Set([...stopwords, ...(prefix ? [] : ["a"])]);
  return {
    term({ text, kind }) {
      if (kind === "letters") return stemOf(text);
      return folds ? plain(text) : text;
    },
    plainTerm({ text, kind }) {
      if (!folds || kind !== "letters" || !/\P{ASCII}/u.test(text)) return undefined;
      const term = stemOf(plain(text));
      return term === stemOf(text) ? undefined : term;
    },
    isStopWord: ({ text, capitals }) => !capitals && stopWords.has(text),
  };
}

const withoutAccents = (word: string): string =>
  word
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC") || word;

/** The language by whose rules a document is stemmed, detected from its longest paragraphs. */
export async function languageOf({ sections }: ParsedDocument): Promise<string> {
  const prose = sections.flatMap(({ paragraphs }) => paragraphs.filter(({ kind }) => kind === "text"));
  const sample = prose
    .toSorted((a, b) => b.text.length - a.text.length)
    .slice(0, SAMPLE_PARAGRAPHS)
    .map(({ text }) => text.slice(0, SAMPLE_CHARACTERS.most / Math.min(prose.length, SAMPLE_PARAGRAPHS)))
    .join(" ");
  if (sample.length < SAMPLE_CHARACTERS.least) return DEFAULT_LANGUAGE;
  const { francAll } = await import("franc-min");
  const likeness = new Map(francAll(sample));
  const [best = DEFAULT_LANGUAGE] = likeness.keys();
  return best in RULES && (likeness.get(DEFAULT_LANGUAGE) ?? 0) < CLEAR_LEAD ? best : DEFAULT_LANGUAGE;
}
