import { createHash } from "node:crypto";
import type { estypes } from "@elastic/elasticsearch";
import { GRAM_FILTERS } from "../search-index/gram-filter.ts";
import type { IndexFilter, VectorSpace } from "../search-index/search-index.ts";

/** The version of the mappings and ids. The search package has its own version for how terms are made. */
export const FORMAT_VERSION = 1;

/** The most that a `dense_vector` takes. */
export const MAX_DIMENSIONS = 4096;

/** Vectors of this many dimensions are stored as bytes. That takes a quarter of the memory, and the rounding errors average out. */
const QUANTISED_FROM = 384;

const FILTERED_BY: Record<string, estypes.MappingProperty> = {
  corpus: { type: "keyword", doc_values: false },
  build: { type: "keyword" },
  doc_id: { type: "keyword" },
  tags: { type: "keyword", doc_values: false },
  position: { type: "integer" },
  sec_id: { type: "integer" },
};

/** Never read back. Serverless keeps them in `_source` whatever the mapping, so requests exclude them too. */
export const SEARCH_ONLY_FIELDS = ["terms", "vocabulary"];

export const PASSAGE_MAPPINGS: estypes.MappingTypeMapping = {
  _source: { excludes: SEARCH_ONLY_FIELDS },
  properties: {
    ...FILTERED_BY,
    /** Breaks ties between scores. Without it, their order would depend on the shard and on the time of writing. */
    doc_order: { type: "keyword", index: false },
    para_idx: { type: "integer" },
    pages: { type: "integer" },
    path: { type: "text", index: false },
    text: { type: "text", index: false },
    /** A term query on it scores the boost times the stored weight, with no statistics of the index. */
    terms: { type: "sparse_vector" },
    /** All terms of the build, on its first passage alone. */
    vocabulary: { type: "keyword", doc_values: false },
  },
};

export const filterField = (number: number): string => `filter_${number}`;
const FILTER_FIELDS = Array.from({ length: GRAM_FILTERS }, (_, number) => filterField(number));

/** One record for each build. As terms, its grams would cost as much to index as its passages do. */
export const GRAM_MAPPINGS: estypes.MappingTypeMapping = {
  _source: { excludes: FILTER_FIELDS },
  properties: {
    corpus: { type: "keyword", doc_values: false },
    build: { type: "keyword" },
    ...Object.fromEntries(FILTER_FIELDS.map((field) => [field, { type: "binary", doc_values: true }])),
  },
};

export const vectorMappings = ({ model, dimensions }: VectorSpace): estypes.MappingTypeMapping => ({
  _meta: { embedding_model: model },
  _source: { excludes: ["vector"] },
  properties: {
    ...FILTERED_BY,
    vector: {
      type: "dense_vector",
      dims: dimensions,
      index: true,
      similarity: "cosine",
      index_options: { type: dimensions < QUANTISED_FROM ? "hnsw" : "int8_hnsw" },
    },
  },
});

export const passageIndexName = (prefix: string): string => `${prefix}-passages`;
export const gramIndexName = (prefix: string): string => `${prefix}-gram-filters`;
export const allVectorIndices = (prefix: string): string => `${prefix}-vectors.*`;

export const vectorIndexName = (prefix: string, { model, dimensions }: VectorSpace): string =>
  `${prefix}-vectors.${dimensions}.${createHash("sha256").update(model).digest("hex").slice(0, 16)}`;

/** The same in the index of passages and in those of vectors. */
export const passageId = (corpus: string, build: string, position: number): string => `${corpus}/${build}/${position}`;

export function filterClauses(filter: IndexFilter): estypes.QueryDslQueryContainer[] {
  const { corpus, builds, exceptBuilds = [], tags = [], sections } = filter;
  return [
    { term: { corpus } },
    ...tags.map((tag) => ({ term: { tags: tag } })),
    ...(builds ? [{ terms: { build: builds } }] : []),
    ...(exceptBuilds.length ? [{ bool: { must_not: { terms: { build: exceptBuilds } } } }] : []),
    ...(sections ? [{ range: { sec_id: { gte: sections[0], lte: sections[1] } } }] : []),
  ];
}
