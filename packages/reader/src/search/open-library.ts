import { isReady, type SearchIndex } from "@deepread/store";
import type { Library } from "../library.ts";
import { cardCorpus } from "./cards.ts";
import type { Language } from "./language.ts";
import { queryTerms } from "./query.ts";
import type { ScopedDocuments } from "./scoped-documents.ts";
import type { LoadTree } from "./tree-cache.ts";

export function openLibrary(
  documents: ScopedDocuments,
  index: SearchIndex,
  trees: LoadTree,
  languages: Language[],
): Library {
  return {
    corpus: documents.corpus,
    document: async (reference) => documents.pin(await documents.require(reference)),
    tree: ({ live }) => trees(live.build),
    async listDocuments({ query, where, offset = 0, limit }) {
      if (!query) {
        const page = await documents.page(true, { where, offset, limit });
        return { documents: page.documents.filter(isReady).map((d) => documents.pin(d)), total: page.total };
      }
      const filter = {
        ...documents.filter(await documents.named(undefined, where), where),
        corpus: cardCorpus(documents.corpus),
      };
      const { matches, total } = await index.search(filter, queryTerms(query, languages), offset + limit);
      const ready = await documents.ready(matches.slice(offset).map(({ doc_id }) => doc_id));
      return { documents: [...ready.values()].map((d) => documents.pin(d)), total };
    },
    async *scanDocuments(where) {
      for await (const document of documents.scan(true, where)) if (isReady(document)) yield documents.pin(document);
    },
    unready: (limit) => documents.page(false, { limit }),
    async retrieve({ query, docs, where, top_k = 5, offset = 0 }) {
      const filter = documents.filter(await documents.named(docs, where), where);
      const { matches, total } = await index.search(filter, queryTerms(query, languages), offset + top_k);
      const ready = await documents.ready(matches.map(({ doc_id }) => doc_id));
      const hits = matches.slice(offset).flatMap(({ doc_id, build, passage }) => {
        const document = ready.get(doc_id);
        if (!document || documents.pin(document).live.build !== build) return [];
        return [{ doc_id, doc_name: document.name, revision: document.live.revision, ...passage }];
      });
      return { hits, total };
    },
    pins: () => documents.pins(),
  };
}
