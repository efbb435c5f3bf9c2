import { DeepreadError } from "@deepread/core";
import type { TableDefinition, VectorSpace } from "@deepread/store";
import { z } from "zod";

/** Null stands for keyword search alone. */
const spaceSchema = z.object({ model: z.string(), dimensions: z.int() }).nullable();

const corpusStateSchema = z.object({
  corpus: z.string(),
  /** Of its documents: a query is stemmed by the rules of each. */
  languages: z.array(z.string()),
  /** The vectors that every document has. */
  space: spaceSchema,
  /** The vectors that `reindex` is writing. */
  next: spaceSchema,
  /** When `reindex` last switched. */
  switched_at: z.iso.datetime().nullable(),
  /** Vectors that `reindex` has yet to remove. */
  abandoned: z.array(spaceSchema.unwrap()),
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
  switched_at: null,
  abandoned: [],
});

/** The model that is set. The size of its vectors is unknown until it has answered. */
export type ModelInUse = { model: string; dimensions?: number } | null;

export const isSpaceOf = (space: VectorSpace | null, used: ModelInUse): boolean =>
  space?.model === used?.model && (used?.dimensions ?? space?.dimensions) === space?.dimensions;

/** While `reindex` runs, processes with the old model and with the new one may both add documents. */
export const accepts = ({ space, next }: CorpusState, used: ModelInUse): boolean =>
  isSpaceOf(space, used) || (next !== null && isSpaceOf(next, used));

export function mismatch({ corpus, space }: CorpusState, used: ModelInUse): DeepreadError {
  const indexed = space ? `with ${describe(space)}` : "without an embedding model";
  const undo = space ? "Go back to that model" : "Unset it";
  return new DeepreadError(
    "embedding_mismatch",
    `Corpus "${corpus}" was indexed ${indexed}, and EMBEDDING_MODEL is ${used ? describe(used) : "not set"}. ${undo}, or switch the corpus with \`deepread reindex\`.`,
  );
}

const describe = ({ model, dimensions }: NonNullable<ModelInUse>): string =>
  dimensions ? `${model} (${dimensions} dimensions)` : model;
