import { setImmediate as nextTurn } from "node:timers/promises";
import { type Hit, type Metadata, retrieveRequestSchema } from "@deepread/core";
import { countTokens } from "@deepread/models";
import { metadataTags, type ReadyDocument } from "@deepread/store";
import { z } from "zod";
import type { Library } from "../library.ts";
import { unreadyLine } from "../show/document-line.ts";
import { hitAt, hitText, type OpenDocument, underPlaces } from "../show/passage.ts";
import { counted, inLine, takeFitting } from "../show/text.ts";
import { matchExcerpt, stretchesOf } from "./match-excerpt.ts";
import { literalMatcher, type Matcher, regexMatcher } from "./matcher.ts";
import { defineTool, indexSchema, requireDocument } from "./tool.ts";

const PLACES_PER_PAGE = 15;
/** A long scan lets other questions have the thread this often. */
const TURN_MS = 20;
const FOOTER_TOKENS = 30;

interface DocumentCount {
  doc_id: string;
  doc_name: string;
  matches: number;
}

interface Tally {
  scanned: number;
  withUnreadPages: number;
  documents: DocumentCount[];
  /** Paragraphs and headings that match. */
  places: number;
  hits: Hit[];
}

export const find = defineTool(
  "Find every occurrence of an exact phrase, in any case, with counts by document. Use it to count, to list, and to prove absence.",
  z.strictObject({
    pattern: z.string().max(500).regex(/\S/, "must not be blank"),
    regex: z.boolean().optional().describe("The pattern is an RE2 regular expression"),
    docs: retrieveRequestSchema.shape.docs,
    where: retrieveRequestSchema.shape.where,
    offset: indexSchema.optional(),
  }),
  async ({ pattern, regex, docs, where, offset = 0 }, { library, readTokens, signal }) => {
    const matcher = regex ? await regexMatcher(pattern) : literalMatcher(pattern);
    const tally: Tally = { scanned: 0, withUnreadPages: 0, documents: [], places: 0, hits: [] };
    let turnEnds = performance.now() + TURN_MS;
    for await (const document of documentsToScan(library, docs, where)) {
      for (const _ of scan({ document, tree: await library.tree(document) }, matcher, offset, tally)) {
        if (performance.now() < turnEnds) continue;
        await nextTurn();
        signal?.throwIfAborted();
        turnEnds = performance.now() + TURN_MS;
      }
    }

    const { scanned, documents, places } = tally;
    const total = documents.reduce((sum, { matches }) => sum + matches, 0);
    const unready = docs?.length ? undefined : await library.unready(3);
    const summary = [
      `${counted(total, "match", "matches")} in ${documents.length} of ${counted(scanned, "document")}.`,
      ...(scanned > 1 ? countLines(documents, readTokens / 2) : []),
      tally.withUnreadPages > 0 && `! Unread pages in ${counted(tally.withUnreadPages, "document")} were not searched.`,
      unready?.total && `! ${unreadyLine(unready)}`,
    ]
      .filter(Boolean)
      .join("\n");
    const texts = underPlaces(tally.hits, (hit) => hitText(hit, undefined));
    const fitting = takeFitting(texts, readTokens - countTokens(summary) - FOOTER_TOKENS, String);
    const hits = tally.hits.slice(0, fitting.length);
    const next = offset + hits.length;
    const footer = next < places ? `Paragraphs ${offset + 1}-${next} of ${places}. More: offset=${next}` : "";
    return {
      text: [summary, fitting.join("\n"), footer].filter(Boolean).join("\n\n"),
      data: { total, documents_searched: scanned, documents, hits, next_offset: next < places ? next : null },
      shown: hits,
    };
  },
);

async function* documentsToScan(
  library: Library,
  docs: string[] | undefined,
  where: Metadata = {},
): AsyncIterable<ReadyDocument> {
  if (!docs?.length) return yield* library.scanDocuments(where);
  const named = await Promise.all(docs.map((reference) => requireDocument(library, reference)));
  const wanted = new Set(metadataTags(where));
  for (const document of new Map(named.map((each) => [each.doc_id, each])).values()) {
    if (wanted.isSubsetOf(new Set(metadataTags(document.metadata)))) yield document;
  }
}

/** Adds a document to the tally, pausing after each stretch of text. */
function* scan(open: OpenDocument, matcher: Matcher, offset: number, tally: Tally): Generator<void> {
  let matches = 0;
  const note = (count: number, hit: () => Hit): void => {
    matches += count;
    if (count > 0 && tally.places++ >= offset && tally.hits.length < PLACES_PER_PAGE) tally.hits.push(hit());
  };
  for (const { sec_id, title, untitled, pages, paragraphs } of open.tree.sections) {
    // The document's title and an untitled section's label repeat words that stand elsewhere.
    const isRepeated = untitled || (sec_id === 0 && paragraphs.some(({ text }) => text.includes(title)));
    if (!isRepeated) note(matcher(title).length, () => hitAt(open, sec_id, 0, { text: `(heading) ${title}`, pages }));
    for (const [index, paragraph] of paragraphs.entries()) {
      let count = 0;
      for (const stretch of stretchesOf(paragraph.text)) {
        count += matcher(stretch).length;
        yield;
      }
      note(count, () => hitAt(open, sec_id, index, matchExcerpt(paragraph, matcher)));
    }
  }
  const { doc_id, name, live } = open.document;
  tally.scanned++;
  if (live.damage.unread_pages.length > 0) tally.withUnreadPages++;
  if (matches > 0) tally.documents.push({ doc_id, doc_name: name, matches });
}

function countLines(documents: DocumentCount[], budget: number): string[] {
  const lines = documents.map(({ doc_id, doc_name, matches }) => `${doc_id} ${inLine(doc_name, 100)}: ${matches}`);
  const fitting = takeFitting(lines, budget, String);
  const rest = lines.length - fitting.length;
  return rest > 0
    ? [...fitting, `and ${counted(rest, "more document")}; narrow with docs or where to list them`]
    : fitting;
}
