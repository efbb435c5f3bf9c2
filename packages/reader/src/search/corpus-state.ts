import type { TableDefinition } from "@deepread/store";
import { z } from "zod";

const spaceSchema = z.object({ model: z.string(), dimensions: z.int() });

const corpusStateSchema = z.object({
  corpus: z.string(),
  /** Of its documents: a query is stemmed by the rules of each. */
  languages: z.array(z.string()),
  /** The vectors that every document has; null when it is searched by keyword alone. */
  space: spaceSchema.nullable(),
  /** The vectors that `reindex` is writing. */
  next: spaceSchema.nullable(),
  /** What `reindex` last switched from, and when. */
  previous: z.object({ space: spaceSchema.nullable(), at: z.iso.datetime() }).nullable(),
});
export type CorpusState = z.infer<typeof corpusStateSchema>;

export const CORPUS_STATES: TableDefinition<CorpusState> = {
  name: "search_corpora",
  version: 1,
  schema: corpusStateSchema,
  id: ({ corpus }) => corpus,
};

export const newCorpusState = (corpus: string): CorpusState => ({
  corpus,
  languages: [],
  space: null,
  next: null,
  previous: null,
});
