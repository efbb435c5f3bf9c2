import { DeepreadError, type Metadata, type ParsedDocument } from "@deepread/core";
import { type BuildLabel, type Passage, type SearchIndex, type Table, whereTags } from "@deepread/store";
import { cardCorpus, cardOf } from "../analysis/cards.ts";
import { type Language, languageOf, loadLanguage } from "../analysis/language.ts";
import { passagesOf } from "../analysis/passages.ts";
import { weighPassages } from "../analysis/weigh-passages.ts";
import { gramsOfTree } from "../find/grams.ts";
import {
  ANALYSIS_VERSION,
  accepts,
  type CorpusState,
  loadState,
  type ModelInUse,
  mismatch,
  newCorpusState,
} from "./corpus-state.ts";
import type { EmbeddingCache, Embeddings } from "./passage-embeddings.ts";

export interface IndexerParts {
  index: SearchIndex;
  states: Table<CorpusState>;
  cache: EmbeddingCache;
  embeddings: Embeddings | undefined;
}

export interface BuildToIndex {
  corpus: string;
  doc_id: string;
  name: string;
  metadata: Metadata;
  /** What was guessed from the text. Filters match it, and it has no part in ranking. */
  inferred?: Metadata | undefined;
  build: string;
}

/** The check before an upload gives up on a slow embedding server after this long. Indexing checks again later. */
const EARLY_CHECK_MS = 5000;

export const labelOf = ({ corpus, doc_id, build, metadata, inferred }: Omit<BuildToIndex, "name">): BuildLabel => ({
  corpus,
  doc_id,
  build,
  tags: whereTags({ metadata, live: { inferred } }),
});

export async function indexBuild(
  parts: IndexerParts,
  target: BuildToIndex,
  tree: ParsedDocument,
  signal?: AbortSignal,
): Promise<void> {
  const { index, states, embeddings } = parts;
  const { corpus, build } = target;
  const space = (await embeddings?.space(signal)) ?? null;
  await requireSameModel(parts, await loadState(states, corpus), space);
  const passages = passagesOf(tree);
  const vectors = space && (await embeddings?.ofPassages(space, build, passages, signal));
  const code = await languageOf(tree);
  signal?.throwIfAborted();

  await states.update(corpus, async (current) => {
    await requireSameModel(parts, current, space);
    const state = current ?? newCorpusState(corpus);
    const fits = accepts(state, space);
    if (fits && state.languages.includes(code) && state.analysis_version === ANALYSIS_VERSION) return undefined;
    return {
      ...state,
      analysis_version: ANALYSIS_VERSION,
      space: fits ? state.space : space,
      languages: [...new Set([...state.languages, code])],
    };
  });
  await indexText(index, target, tree, passages, await loadLanguage(code));
  if (space && vectors) await index.putVectors(space, labelOf(target), vectors);
}

/** Writes all of a build but its vectors. */
export async function indexText(
  index: SearchIndex,
  target: BuildToIndex,
  tree: ParsedDocument,
  passages: Passage[],
  language: Language,
): Promise<void> {
  const label = labelOf(target);
  const grams = gramsOfTree(tree);
  await Promise.all([
    index.put(label, weighPassages(target.name, tree, passages, language)),
    index.put({ ...label, corpus: cardCorpus(label.corpus) }, [cardOf(target, tree, language)]),
    grams && index.putGrams(label, grams),
  ]);
}

export async function removeBuild({ index, cache }: IndexerParts, corpus: string, build: string): Promise<void> {
  await Promise.all([index.remove(corpus, build), index.remove(cardCorpus(corpus), build), cache.forget(build)]);
}

export async function checkEmbedding(parts: IndexerParts, corpus: string): Promise<void> {
  const { states, embeddings } = parts;
  const state = await loadState(states, corpus);
  if (state) await requireSameModel(parts, state, embeddings ? await spaceIfKnown(embeddings) : null);
}

async function spaceIfKnown(embeddings: Embeddings): Promise<ModelInUse> {
  const deadline = AbortSignal.timeout(EARLY_CHECK_MS);
  try {
    return await embeddings.space(deadline);
  } catch (error) {
    if (deadline.aborted || error instanceof DeepreadError) return { model: embeddings.model };
    throw error;
  }
}

/** Throws if the corpus was indexed with another embedding model. An empty corpus accepts any. */
async function requireSameModel(
  { index }: IndexerParts,
  state: CorpusState | undefined,
  used: ModelInUse,
): Promise<void> {
  if (!state || accepts(state, used)) return;
  if ((await index.countBuilds(state.corpus, [])).all > 0) throw mismatch(state, used);
}
