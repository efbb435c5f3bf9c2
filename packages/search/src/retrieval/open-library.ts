import { isReady } from "@deepread/store";
import { parseQuery } from "../analysis/query.ts";
import type { DocumentPage, Library } from "../library.ts";
import { findDocuments } from "./find-documents.ts";
import { type Retriever, retrieve } from "./retrieve.ts";

type ListOptions = Parameters<Library["listDocuments"]>[0];

/** Extra cards are fetched because some belong to builds that are not yet live, or no longer. */
const SPARE_CARDS = 50;

export function openLibrary(retriever: Retriever): Library {
  const { documents, trees, index } = retriever;
  return {
    corpus: documents.corpus,
    plain: retriever.plain,
    document: async (reference) => documents.pin(await documents.require(reference)),
    tree: ({ live }) => trees(live.build),
    text: ({ live }) => trees.text(live.build),
    buildsLacking: (among, grams) =>
      index.buildsLacking(
        documents.corpus,
        among.map(({ live }) => live.build),
        grams,
      ),
    async listDocuments(options) {
      const page = options.query ? await listByQuery(retriever, options) : await documents.page(true, options);
      return { ...page, documents: page.documents.filter(isReady).map((document) => documents.pin(document)) };
    },
    async *scanDocuments(where) {
      for await (const document of documents.scan(true, where)) if (isReady(document)) yield documents.pin(document);
    },
    unready: (limit) => documents.page(false, { limit }),
    retrieve: (request, signal) => retrieve(retriever, request, signal),
    pins: () => documents.pins(),
  };
}

async function listByQuery(
  { index, documents, prepare }: Retriever,
  { query = "", where, offset = 0, limit }: ListOptions,
): Promise<DocumentPage> {
  const [named, { languages }] = await Promise.all([documents.named(undefined, where), prepare()]);
  const filter = documents.filter(named, where);
  const { cards } = await findDocuments(index, filter, parseQuery(query, languages), offset + limit + SPARE_CARDS);
  const ready = await documents.ready(cards.matches.map(({ doc_id }) => doc_id));
  const found = cards.matches.flatMap(({ doc_id, build }) => {
    const document = ready.get(doc_id);
    return document?.live.build === build ? [document] : [];
  });
  return { documents: found.slice(offset, offset + limit), total: cards.total - (cards.matches.length - found.length) };
}
