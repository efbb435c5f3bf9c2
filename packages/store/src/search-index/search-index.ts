import { z } from "zod";

/** What a hit shows: a paragraph, or a part of a long one. */
export const passageSchema = z.object({
  sec_id: z.int(),
  para_idx: z.int(),
  path: z.array(z.string()),
  pages: z.array(z.int()),
  text: z.string(),
});
export type Passage = z.infer<typeof passageSchema>;

/** A passage's terms hold no full stop, which Elasticsearch reads as a path. */
export type TermWeights = Map<string, number>;

/** Lucene keeps nine significant bits of a weight, so whole numbers up to this are exact in both stores. */
export const MAX_TERM_WEIGHT = 511;

/** Matches are counted up to here. Counting further would keep Elasticsearch from skipping poor ones. */
export const MAX_TOTAL = 1000;

const LONGEST_DOC_ID = 13;

export interface IndexedPassage extends Passage {
  /** Whole numbers from 1 to `MAX_TERM_WEIGHT`. */
  terms: TermWeights;
}

export interface BuildLabel {
  corpus: string;
  doc_id: string;
  build: string;
  /** The document's metadata, in the form that filters match. */
  tags: string[];
}

export interface IndexFilter {
  corpus: string;
  /** Only these; all without it. */
  builds?: string[];
  exceptBuilds?: string[];
  /** A build must have all of them. */
  tags?: string[];
  /** The first and the last `sec_id`. */
  sections?: [number, number];
}

export interface Match {
  doc_id: string;
  build: string;
  /** The passage's place among those of its build. */
  position: number;
  score: number;
  passage: Passage;
}

export interface Matches {
  /** Best first. */
  matches: Match[];
  /** At most `MAX_TOTAL`, or the limit asked for if that is higher. */
  total: number;
}

/** Vectors of different models cannot be compared, so each model has a space of its own. */
export interface VectorSpace {
  model: string;
  dimensions: number;
}

export interface PassageVector {
  position: number;
  sec_id: number;
  /** A unit vector. */
  vector: Float32Array;
}

/**
 * Passages, found by their terms or their vectors. Terms come already stemmed and weighed, and a store only multiplies
 * and adds, so that all stores rank alike and no corpus affects another. Every write is searchable once it returns.
 */
export interface SearchIndex {
  /** Passages come in reading order. Writing a build again replaces it, and leaves its vectors alone. */
  put(label: BuildLabel, passages: IndexedPassage[]): Promise<void>;
  /** Removes a build's passages, grams and vectors, even if it was only partly written. */
  remove(corpus: string, build: string): Promise<void>;
  /** A passage scores the sum, over the terms, of the query's weight times its own. */
  search(filter: IndexFilter, query: TermWeights, limit: number): Promise<Matches>;
  /** How many builds of a corpus have passages, and how many of them hold each term. */
  countBuilds(corpus: string, terms: string[]): Promise<{ all: number; holding: number[] }>;
  /** Records all the grams of a build's text, each a 32-bit hash of a few letters. Unlike other writes, it may take effect a moment later. */
  putGrams(label: BuildLabel, grams: number[]): Promise<void>;
  /** Builds that certainly lack one of the grams. It may miss some, and never names one whose grams are not recorded. */
  buildsLacking(corpus: string, builds: string[], grams: number[]): Promise<string[]>;
  /** Vectors may be written before or after their passages. Writing the same vectors again replaces them. */
  putVectors(space: VectorSpace, label: BuildLabel, vectors: PassageVector[]): Promise<void>;
  /** A passage scores its cosine with the query. */
  searchVectors(space: VectorSpace, filter: IndexFilter, query: Float32Array, limit: number): Promise<Match[]>;
  removeVectors(space: VectorSpace, corpus: string): Promise<void>;
  /** Leaves no trace of removed builds on disk, where the store can be told to. */
  eraseDeleted?(): Promise<void>;
  close(): Promise<void>;
}

/** Sorts as text in the order of documents: d9 before d10. */
export const documentOrder = (docId: string): string => docId.padStart(LONGEST_DOC_ID, "0");

/** Ties go to the earlier document and the earlier passage. */
export const byRank = (a: Omit<Match, "passage">, b: Omit<Match, "passage">): number =>
  b.score - a.score || compare(documentOrder(a.doc_id), documentOrder(b.doc_id)) || a.position - b.position;

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

export function vocabularyOf(passages: IndexedPassage[]): Set<string> {
  const vocabulary = new Set<string>();
  for (const { terms } of passages) for (const term of terms.keys()) vocabulary.add(term);
  return vocabulary;
}
