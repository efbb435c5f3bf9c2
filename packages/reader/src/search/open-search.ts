import type { Metadata, ParsedDocument, ReaderSettings, SearchSettings } from "@deepread/core";
import {
  type BlobStore,
  type Documents,
  metadataTags,
  type RecordStore,
  type SearchIndex,
  Table,
} from "@deepread/store";
import type { Library, Scope } from "../library.ts";
import { cardCorpus, cardOf } from "./cards.ts";
import { CORPUS_STATES, newCorpusState } from "./corpus-state.ts";
import { DEFAULT_LANGUAGE, languageOf, loadLanguage } from "./language.ts";
import { openLibrary } from "./open-library.ts";
import { passagesOf } from "./passages.ts";
import { ScopedDocuments } from "./scoped-documents.ts";
import { cachedTrees } from "./tree-cache.ts";
import { weighPassages } from "./weigh-passages.ts";

export interface SearchParts {
  settings: SearchSettings & Pick<ReaderSettings, "DEEPREAD_TOP_K" | "DEEPREAD_WINDOW">;
  index: SearchIndex;
  records: RecordStore;
  documents: Documents;
  blobs: BlobStore;
}

export interface BuildToIndex {
  corpus: string;
  doc_id: string;
  name: string;
  metadata: Metadata;
  build: string;
  revision: string;
}

export interface ReindexOptions {
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export interface Search {
  /** Idempotent. Its passages are found as soon as the catalogue calls the build live. */
  indexBuild(build: BuildToIndex, tree: ParsedDocument, signal?: AbortSignal): Promise<void>;
  removeBuild(corpus: string, build: string): Promise<void>;
  /** Throws `embedding_mismatch` unless the corpus can take vectors of the model that is set. */
  checkEmbedding(corpus: string): Promise<void>;
  library(scope: Scope): Promise<Library>;
  /** Moves a corpus to the embedding model that is set, from its stored trees, while it goes on answering. */
  reindex(corpus: string, options?: ReindexOptions): Promise<void>;
  /** Frees the models. The stores are the caller's to close. */
  close(): Promise<void>;
}

export function openSearch({ settings, index, records, documents, blobs }: SearchParts): Search {
  const states = new Table(records, CORPUS_STATES);
  const trees = cachedTrees(blobs, settings.DEEPREAD_TREE_CACHE_MB);
  return {
    async indexBuild(target, tree) {
      const { corpus, doc_id, build, metadata } = target;
      const code = await languageOf(tree);
      const language = await loadLanguage(code);
      await states.update(corpus, (state = newCorpusState(corpus)) =>
        state.languages.includes(code) ? undefined : { ...state, languages: [...state.languages, code] },
      );
      const label = { corpus, doc_id, build, tags: metadataTags(metadata) };
      await index.put(label, weighPassages(passagesOf(tree), language));
      await index.put({ ...label, corpus: cardCorpus(corpus) }, [cardOf(target, tree, language)]);
    },
    async removeBuild(corpus, build) {
      await index.remove(corpus, build);
      await index.remove(cardCorpus(corpus), build);
    },
    async checkEmbedding() {},
    async library(scope) {
      const codes = (await states.get(scope.corpus))?.languages ?? [DEFAULT_LANGUAGE];
      return openLibrary(
        await ScopedDocuments.open(documents, scope),
        index,
        trees,
        await Promise.all(codes.map(loadLanguage)),
      );
    },
    async reindex() {},
    async close() {},
  };
}
