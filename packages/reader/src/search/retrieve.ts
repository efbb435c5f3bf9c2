import {
  DeepreadError,
  type Hit,
  type ReaderSettings,
  type RetrieveRequest,
  type SearchSettings,
} from "@deepread/core";
import type { Reranker } from "@deepread/models";
import {
  byRank,
  type IndexFilter,
  type Match,
  type Matches,
  type ReadyDocument,
  type SearchIndex,
  type VectorSpace,
} from "@deepread/store";
import { fuse } from "./fuse.ts";
import { searchKeywords } from "./keyword-search.ts";
import type { Language } from "./language.ts";
import { withHeadings } from "./passages.ts";
import { parseQuery, type Query } from "./query.ts";
import { rescore } from "./rescore.ts";
import type { ScopedDocuments } from "./scoped-documents.ts";
import { searchTree } from "./search-tree.ts";
import type { LoadTree } from "./tree-cache.ts";
import { withWindows } from "./windows.ts";

export interface QueryVector {
  space: VectorSpace;
  vector: Float32Array;
}

export interface Retriever {
  settings: Pick<ReaderSettings, "DEEPREAD_TOP_K" | "DEEPREAD_WINDOW"> & Pick<SearchSettings, "RERANK_CANDIDATES">;
  index: SearchIndex;
  documents: ScopedDocuments;
  trees: LoadTree;
  reranker: Reranker | undefined;
  /** How the corpus is searched just now; without a query, by keyword alone. */
  prepare(query?: string, signal?: AbortSignal): Promise<{ languages: Language[]; meaning?: QueryVector }>;
}

/** Every request ranks at least this many, so that its pages follow one order. */
const CANDIDATES = Number(process.env.CA ?? 100);
/** Builds on their way in or out can crowd out live ones; each further search leaves out those met so far. */
const MAX_SEARCHES = 8;

export async function retrieve(
  retriever: Retriever,
  request: RetrieveRequest,
  signal?: AbortSignal,
): Promise<{ hits: Hit[]; total: number }> {
  const { settings, documents, trees } = retriever;
  const { top_k = settings.DEEPREAD_TOP_K, window = settings.DEEPREAD_WINDOW, offset = 0 } = request;
  const [named, { languages, meaning }] = await Promise.all([
    documents.named(request.docs, request.where),
    retriever.prepare(request.query, signal),
  ]);
  if (named?.length === 0) return { hits: [], total: 0 };
  const filter = { ...documents.filter(named, request.where), sections: await sectionsOf(retriever, named, request) };
  const limit = Math.max(CANDIDATES, settings.RERANK_CANDIDATES, offset + top_k);
  const query = parseQuery(request.query, languages);
  const { matches, total, owners } = await searchLive(retriever, { filter, query, meaning, limit }, named);
  const ranked = await rerank(retriever, request.query, matches, owners, signal);

  const hits = ranked.slice(offset, offset + top_k).flatMap(({ doc_id, passage }) => {
    const owner = owners.get(doc_id);
    return owner ? [{ doc_id, doc_name: owner.name, revision: documents.pin(owner).live.revision, ...passage }] : [];
  });
  if (window === 0) return { hits, total };
  const shown = [...owners.values()].filter(({ doc_id }) => hits.some((hit) => hit.doc_id === doc_id));
  const loaded = new Map(
    await Promise.all(
      shown.map(async (owner) => [owner.doc_id, await trees(documents.pin(owner).live.build)] as const),
    ),
  );
  return {
    hits: withWindows(hits, window, (hit) => loaded.get(hit.doc_id)?.sections[hit.sec_id]?.paragraphs ?? []),
    total,
  };
}

/** A section's descendants follow it directly, so they are a range of ids. */
async function sectionsOf(
  { documents, trees }: Retriever,
  named: ReadyDocument[] | undefined,
  { sec_id, where }: RetrieveRequest,
): Promise<IndexFilter["sections"]> {
  if (sec_id === undefined) return undefined;
  const [document, another] = named ?? (await documents.firstReady(2, where));
  if (!document || another)
    throw new DeepreadError("invalid_request", "`sec_id` needs exactly one document in `docs`.");
  const { sections } = await trees(documents.pin(document).live.build);
  const depth = sections[sec_id]?.depth;
  if (depth === undefined) {
    const message = `${document.doc_id} has no section ${sec_id}; its sections are 0 to ${sections.length - 1}.`;
    throw new DeepreadError("not_found", message);
  }
  const after = sections.find((section) => section.sec_id > sec_id && section.depth <= depth);
  return [sec_id, (after?.sec_id ?? sections.length) - 1];
}

interface Plan {
  filter: IndexFilter;
  query: Query;
  meaning: QueryVector | undefined;
  limit: number;
}

/** Matches in the builds that this scope reads, and in no others. */
async function searchLive(
  retriever: Retriever,
  plan: Plan,
  named: ReadyDocument[] | undefined,
): Promise<Matches & { owners: Map<string, ReadyDocument> }> {
  const { index, documents, trees } = retriever;
  const exceptBuilds: string[] = [];
  const owners = new Map(named?.map((document) => [document.doc_id, document]));
  for (let searches = 1; ; searches++) {
    const outdated = [...owners.values()].filter((document) => documents.isOutdated(document));
    const fromTrees = await Promise.all(
      outdated.map(async (document) => {
        const pinned = documents.pin(document);
        return searchTree(pinned, await trees(pinned.live.build), plan.filter, plan.query.terms);
      }),
    );
    const filter = { ...plan.filter, exceptBuilds };
    const { matches, total } = await searchIndex(index, { ...plan, filter }, fromTrees.flat());
    const unknown = matches.map(({ doc_id }) => doc_id).filter((id) => !owners.has(id));
    for (const [id, document] of await documents.ready(unknown)) owners.set(id, document);
    const isRead = ({ doc_id, build }: Match): boolean => documents.buildOf(owners.get(doc_id)) === build;
    const stale = new Set(matches.filter((match) => !isRead(match)).map(({ build }) => build));
    if (stale.size === 0 || searches === MAX_SEARCHES) return { matches: matches.filter(isRead), total, owners };
    exceptBuilds.push(...stale);
  }
}

async function searchIndex(
  index: SearchIndex,
  { filter, query, meaning, limit }: Plan,
  more: Match[],
): Promise<Matches> {
  const [keywords, nearest] = await Promise.all([
    searchKeywords(index, filter, query.terms, limit),
    meaning && index.searchVectors(meaning.space, filter, meaning.vector, limit),
  ]);
  const inTrees = new Set(more.map(({ build }) => build));
  const indexed = keywords.matches.filter(({ build }) => !inTrees.has(build));
  const byKeyword = rescore([...indexed, ...more].sort(byRank).slice(0, limit), query, keywords.leads);
  const matches = nearest ? fuse(byKeyword, nearest) : byKeyword;
  return { matches, total: Math.max(keywords.total + more.length, matches.length) };
}

const RERANK_SHARE = Number(process.env.RS ?? 1);

async function rerank(
  { reranker, settings }: Retriever,
  query: string,
  matches: Match[],
  owners: Map<string, ReadyDocument>,
  signal: AbortSignal | undefined,
): Promise<Match[]> {
  if (!reranker || matches.length < 2) return matches;
  const read = matches.slice(0, settings.RERANK_CANDIDATES);
  const several = new Set(read.map(({ doc_id }) => doc_id)).size > 1;
  const texts = read.map(
    ({ doc_id, passage }) => (several ? `${owners.get(doc_id)?.name}\n` : "") + withHeadings(passage),
  );
  const scores = await reranker.score(query, texts, signal);
  const reranked = read.map((match, position) => ({ ...match, score: scores[position] ?? -Infinity })).sort(byRank);
  const rank = new Map(reranked.map((m, i) => [m.passage, i]));
  const K = Number(process.env.RK ?? 5);
  const mixed = read
    .map((m, i) => ({ ...m, score: RERANK_SHARE / (K + (rank.get(m.passage) ?? 0)) + (1 - RERANK_SHARE) / (K + i) }))
    .sort(byRank);
  return [...mixed, ...matches.slice(read.length)];
}
