import { DeepreadError } from "@deepread/core";
import type { estypes } from "@elastic/elasticsearch";
import { z } from "zod";
import { batchCalls } from "../records/batch-calls.ts";
import { filtersOf, ruleOut } from "../search-index/gram-filter.ts";
import {
  documentOrder,
  MAX_TOTAL,
  type Match,
  passageSchema,
  type SearchIndex,
  type TermWeights,
  type VectorSpace,
  vocabularyOf,
} from "../search-index/search-index.ts";
import {
  askElasticsearch,
  connectElasticsearch,
  type ElasticsearchOptions,
  elasticsearchFailure,
} from "./connection.ts";
import {
  allVectorIndices,
  FORMAT_VERSION,
  filterClauses,
  filterField,
  GRAM_MAPPINGS,
  gramIndexName,
  MAX_DIMENSIONS,
  PASSAGE_MAPPINGS,
  passageId,
  passageIndexName,
  SEARCH_ONLY_FIELDS,
  vectorIndexName,
  vectorMappings,
} from "./elasticsearch-layout.ts";
import { ensureIndex } from "./ensure-index.ts";

/** Well within the size that Elasticsearch takes in one request, and its time-out. */
const BULK_CHARACTERS = 4_000_000;
const DELETIONS_PER_REQUEST = 5000;

/** The most hits, and the most kNN candidates, that one search may ask for. */
const MAX_RESULTS = 10_000;

/** The graph is searched this much wider than the hits asked for, since its search is approximate. */
const KNN_CANDIDATES_PER_HIT = 3;

const sourceSchema = passageSchema.extend({ doc_id: z.string(), build: z.string(), position: z.int() });
const countsSchema = z.object({ holding: z.object({ buckets: z.array(z.object({ doc_count: z.int() })) }) });
const docValuesSchema = z.record(z.string(), z.tuple([z.string()]));

type Search = [header: estypes.MsearchMultisearchHeader, body: estypes.MsearchMultisearchBody];

/**
 * One index of passages, one of grams, and one of vectors for each embedding model. Searches at the same time share a
 * request.
 */
export function openElasticsearchIndex(options: ElasticsearchOptions): SearchIndex {
  const client = connectElasticsearch(options);
  const ensured = new Set<string>();

  async function ensure(index: string, mappings: estypes.MappingTypeMapping): Promise<string> {
    const settings = { number_of_shards: options.shards };
    if (!ensured.has(index)) await ensureIndex(client, index, FORMAT_VERSION, { mappings, settings });
    ensured.add(index);
    return index;
  }

  const passageIndex = (): Promise<string> => ensure(passageIndexName(options.prefix), PASSAGE_MAPPINGS);
  const gramIndex = (): Promise<string> => ensure(gramIndexName(options.prefix), GRAM_MAPPINGS);

  async function vectorIndex(space: VectorSpace): Promise<string> {
    if (space.dimensions <= MAX_DIMENSIONS)
      return ensure(vectorIndexName(options.prefix, space), vectorMappings(space));
    throw new DeepreadError(
      "invalid_settings",
      `${space.model} gives vectors of ${space.dimensions} dimensions, and Elasticsearch takes up to ${MAX_DIMENSIONS}. Set EMBEDDING_DIMENSIONS, or choose another model.`,
    );
  }

  const searchAll = batchCalls(
    async (searches: Search[]) =>
      (await askElasticsearch(() => client.msearch({ searches: searches.flat() }))).responses,
  );

  async function search(index: string, body: Search[1]): Promise<estypes.SearchResponseBody> {
    const [response] = await searchAll([[{ index, allow_partial_search_results: false }, body]]);
    if (response && !("error" in response)) return response;
    const cause = response?.error.root_cause?.[0] ?? response?.error;
    throw elasticsearchFailure(response?.status ?? 500, cause?.reason ?? cause?.type ?? "no reply");
  }

  /** Writers that finish together share a refresh, and so a segment. */
  const refresh = batchCalls(async (indices: string[]) => {
    await askElasticsearch(() => client.indices.refresh({ index: [...new Set(indices)] }));
    return indices;
  });

  async function sendBulk(operations: string[]): Promise<void> {
    if (operations.length === 0) return;
    const { items = [] } = await askElasticsearch(() =>
      client.bulk({ operations, filter_path: "errors,items.*.error,items.*.status" }),
    );
    const failed = items.flatMap((item) => Object.values(item)).find((result) => result.error);
    if (failed?.error) throw elasticsearchFailure(failed.status, failed.error.reason ?? failed.error.type);
  }

  async function write(
    index: string,
    records: Iterable<{ corpus: string; build: string; position: number }>,
  ): Promise<void> {
    let lines: string[] = [];
    let size = 0;
    for (const record of records) {
      const source = JSON.stringify(record);
      const _id = passageId(record.corpus, record.build, record.position);
      lines.push(JSON.stringify({ index: { _index: index, _id } }), source);
      size += source.length;
      if (size < BULK_CHARACTERS) continue;
      await sendBulk(lines);
      lines = [];
      size = 0;
    }
    await sendBulk(lines);
    await refresh([index]);
  }

  /** Searches and then deletes by id, since not every distribution has delete-by-query. */
  async function deleteMatching(index: string, filter: estypes.QueryDslQueryContainer[]): Promise<void> {
    for (;;) {
      const { hits } = await search(index, {
        query: { bool: { filter } },
        size: DELETIONS_PER_REQUEST,
        _source: false,
      });
      if (hits.hits.length === 0) return;
      await sendBulk(hits.hits.map(({ _index, _id }) => JSON.stringify({ delete: { _index, _id } })));
      await refresh([index]);
    }
  }

  return {
    async put(label, passages) {
      const index = await passageIndex();
      await write(
        index,
        passages.values().map(({ terms, ...passage }, position) => ({
          ...label,
          ...passage,
          position,
          doc_order: documentOrder(label.doc_id),
          terms: asObject(terms),
          ...(position === 0 && { vocabulary: [...vocabularyOf(passages)] }),
        })),
      );
      const ofBuild = filterClauses({ corpus: label.corpus, builds: [label.build] });
      await deleteMatching(index, [...ofBuild, { range: { position: { gte: passages.length } } }]);
    },
    async remove(corpus, build) {
      const indices = `${await passageIndex()},${allVectorIndices(options.prefix)}`;
      await sendBulk([JSON.stringify({ delete: { _index: await gramIndex(), _id: passageId(corpus, build, 0) } })]);
      // A writer that died may have left records that no search sees yet.
      await refresh([indices]);
      await deleteMatching(indices, filterClauses({ corpus, builds: [build] }));
    },
    async search(filter, query, limit) {
      if (query.size === 0) return { matches: [], total: 0 };
      const should = [...query].map(([value, boost]) => ({ term: { terms: { value, boost } } }));
      const size = Math.min(limit, MAX_RESULTS);
      const { hits } = await search(await passageIndex(), {
        query: { bool: { filter: filterClauses(filter), should, minimum_should_match: 1 } },
        sort: ["_score", "doc_order", "position"],
        _source: { excludes: SEARCH_ONLY_FIELDS },
        size,
        track_total_hits: Math.max(MAX_TOTAL, size),
      });
      return {
        matches: hits.hits.map((hit) => toMatch(hit._source, hit._score ?? 0)),
        total: totalOf(hits),
      };
    },
    async countBuilds(corpus, terms) {
      const filters = terms.map((term) => ({ term: { vocabulary: term } }));
      const { hits, aggregations } = await search(await passageIndex(), {
        query: { bool: { filter: [...filterClauses({ corpus }), { term: { position: 0 } }] } },
        size: 0,
        track_total_hits: true,
        ...(terms.length > 0 && { aggs: { holding: { filters: { filters } } } }),
      });
      const buckets = terms.length > 0 ? countsSchema.parse(aggregations).holding.buckets : [];
      return { all: totalOf(hits), holding: buckets.map((bucket) => bucket.doc_count) };
    },
    // There is no refresh, which would make a segment of each build. Until Elasticsearch's own, the build is not ruled out.
    async putGrams({ corpus, build }, grams) {
      const filters = filtersOf(grams).map((bits, number) => [
        filterField(number),
        Buffer.from(bits).toString("base64"),
      ]);
      await sendBulk([
        JSON.stringify({ index: { _index: await gramIndex(), _id: passageId(corpus, build, 0) } }),
        JSON.stringify({ corpus, build, ...Object.fromEntries(filters) }),
      ]);
    },
    buildsLacking: (corpus, builds, grams) =>
      ruleOut(builds, grams, async (left, numbers) => {
        const { hits } = await search(await gramIndex(), {
          query: { bool: { filter: filterClauses({ corpus, builds: left }) } },
          size: Math.min(left.length, MAX_RESULTS),
          stored_fields: "_none_",
          docvalue_fields: ["build", ...numbers.map(filterField)],
        });
        return hits.hits.flatMap((hit) => {
          const { build, ...filters } = docValuesSchema.parse(hit.fields);
          return numbers.flatMap((number) => {
            const bits = filters[filterField(number)];
            return build && bits ? { build: build[0], number, bits: Buffer.from(bits[0], "base64") } : [];
          });
        });
      }),
    async putVectors(space, label, vectors) {
      const records = vectors.values().map(({ vector, ...place }) => ({ ...label, ...place, vector: [...vector] }));
      await write(await vectorIndex(space), records);
    },
    async searchVectors(space, filter, query, limit) {
      const k = Math.min(limit, MAX_RESULTS);
      const num_candidates = Math.min(k * KNN_CANDIDATES_PER_HIT, MAX_RESULTS);
      const { hits } = await search(await vectorIndex(space), {
        knn: { field: "vector", query_vector: [...query], k, num_candidates, filter: filterClauses(filter) },
        size: k,
        _source: false,
      });
      if (hits.hits.length === 0) return [];
      const index = await passageIndex();
      const ids = hits.hits.flatMap((hit) => hit._id ?? []);
      const { docs } = await askElasticsearch(() => client.mget({ index, ids, _source_excludes: SEARCH_ONLY_FIELDS }));
      return docs.flatMap((doc, rank) => {
        if ("error" in doc) throw elasticsearchFailure(503, doc.error.reason ?? doc.error.type);
        // Elasticsearch scores (1 + cosine) / 2.
        return doc.found ? [toMatch(doc._source, 2 * (hits.hits[rank]?._score ?? 0) - 1)] : [];
      });
    },
    async removeVectors(space, corpus) {
      // A wildcard does not fail on a missing index, and a model with too many dimensions never got one.
      const index = `${vectorIndexName(options.prefix, space)}*`;
      await refresh([index]);
      await deleteMatching(index, filterClauses({ corpus }));
    },
    close: () => client.close(),
  };
}

/** `Object.fromEntries` would have V8 make a new shape for each term, which takes longer than all else in a write. */
function asObject(terms: TermWeights): Record<string, number> {
  const object: Record<string, number> = Object.create(null);
  for (const [term, weight] of terms) object[term] = weight;
  return object;
}

function toMatch(source: unknown, score: number): Match {
  const { doc_id, build, position, ...passage } = sourceSchema.parse(source);
  return { doc_id, build, position, score, passage };
}

const totalOf = ({ total }: estypes.SearchHitsMetadata): number =>
  typeof total === "object" ? total.value : (total ?? 0);
