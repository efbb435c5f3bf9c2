import { setImmediate as nextTurn } from "node:timers/promises";
import { type Hit, type Metadata, retrieveRequestSchema } from "@deepread/core";
import { countTokens } from "@deepread/models";
import { type JsonFilter, metadataTags, type ReadyDocument, type TreeText } from "@deepread/store";
import { z } from "zod";
import type { Library } from "../library.ts";
import { unreadyLine } from "../show/document-line.ts";
import { hitAt, hitText, underPlaces } from "../show/passage.ts";
import { counted, inLine, takeFitting } from "../show/text.ts";
import { matchExcerpt, stretchesOf } from "./match-excerpt.ts";
import { literalFilter, literalMatcher, type Matcher, regexMatcher } from "./matcher.ts";
import { defineTool, indexSchema, requireDocument } from "./tool.ts";

const PLACES_PER_PAGE = 15;
/** A long scan lets other questions have the thread this often. */
const TURN_MS = 20;
const FOOTER_TOKENS = 30;
const UNREADY_NAMED = 3;
/** Enough to keep the threads that unpack trees busy, and to hide the wait for a remote store. */
const LOADS_AHEAD = 8;

interface DocumentCount {
  doc_id: string;
  doc_name: string;
  matches: number;
}

/** A paragraph that matches, or without `para_idx` a heading. */
interface Place {
  document: ReadyDocument;
  sec_id: number;
  para_idx?: number;
}

interface Loaded {
  document: ReadyDocument;
  text: TreeText | undefined;
}

interface Tally {
  scanned: number;
  /** Documents that there was no time for. */
  skipped: number;
  withUnreadPages: number;
  documents: DocumentCount[];
  /** Paragraphs and headings that match. */
  places: number;
  /** Those of them on the page that was asked for. */
  page: Place[];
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
  async ({ pattern, regex, docs, where, offset = 0 }, { library, readTokens, scanMs = Infinity, signal }) => {
    const matcher = regex ? await regexMatcher(pattern) : literalMatcher(pattern);
    const tally: Tally = { scanned: 0, skipped: 0, withUnreadPages: 0, documents: [], places: 0, page: [] };
    let turnEnds = performance.now() + TURN_MS;
    const filter = regex ? () => true : literalFilter(pattern);
    const inTime = within(scanMs, documentsToScan(library, docs, where), tally);
    for await (const loaded of loadAhead(library, inTime, filter)) {
      signal?.throwIfAborted();
      for (const _ of scan(loaded, matcher, offset, tally)) {
        if (performance.now() < turnEnds) continue;
        await nextTurn();
        signal?.throwIfAborted();
        turnEnds = performance.now() + TURN_MS;
      }
    }

    const { scanned, skipped, documents, places } = tally;
    const total = documents.reduce((sum, { matches }) => sum + matches, 0);
    const unready = docs?.length ? undefined : await library.unready(UNREADY_NAMED);
    const shortfall = skipped > 0 ? `searched only the first ${scanned} of ${scanned + skipped} documents` : undefined;
    const summary = [
      `${counted(total, "match", "matches")} in ${documents.length} of ${counted(scanned, "document")}${shortfall ? `; ${shortfall}` : ""}.`,
      shortfall && "! There was no time for the others, so this proves no absence. Narrow with docs or where.",
      ...(scanned > 1 ? countLines(documents, readTokens / 2) : []),
      tally.withUnreadPages > 0 && `! Unread pages in ${counted(tally.withUnreadPages, "document")} were not searched.`,
      unready?.total && `! ${unreadyLine(unready)}`,
    ]
      .filter(Boolean)
      .join("\n");
    const found = await Promise.all(tally.page.map((place) => hitOf(library, place, matcher)));
    const texts = underPlaces(found, (hit) => hitText(hit, undefined));
    const fitting = takeFitting(texts, readTokens - countTokens(summary) - FOOTER_TOKENS, String);
    const hits = found.slice(0, fitting.length);
    const next = offset + hits.length;
    const footer = next < places ? `Paragraphs ${offset + 1}-${next} of ${places}. More: offset=${next}` : "";
    return {
      text: [summary, fitting.join("\n"), footer].filter(Boolean).join("\n\n"),
      data: { total, documents_searched: scanned, documents, hits, next: next < places ? { offset: next } : null },
      shown: hits,
      warning: shortfall && `\`find\` ${shortfall}, for lack of time (DEEPREAD_QUESTION_SECONDS).`,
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

/** The documents that are reached in time, and at least one. The others are counted. */
async function* within(
  ms: number,
  documents: AsyncIterable<ReadyDocument>,
  tally: Tally,
): AsyncIterable<ReadyDocument> {
  const deadline = performance.now() + ms;
  let reached = 0;
  for await (const document of documents) {
    if (reached++ === 0 || performance.now() < deadline) yield document;
    else tally.skipped++;
  }
}

/** In order, with the next few already on their way. */
async function* loadAhead(
  library: Library,
  documents: AsyncIterable<ReadyDocument>,
  filter: JsonFilter,
): AsyncIterable<Loaded> {
  const loads: Promise<Loaded>[] = [];
  for await (const document of documents) {
    const load = library.text(document, filter).then((text) => ({ document, text }));
    // A failure is thrown in its turn, unless the scan has ended by then.
    load.catch(() => undefined);
    if (loads.push(load) > LOADS_AHEAD) yield* loads.splice(0, 1);
  }
  yield* loads;
}

async function hitOf(library: Library, { document, sec_id, para_idx }: Place, matcher: Matcher): Promise<Hit> {
  const tree = await library.tree(document);
  const { title = "", pages = [], paragraphs = [] } = tree.sections[sec_id] ?? {};
  const paragraph = para_idx === undefined ? undefined : paragraphs[para_idx];
  const shown = paragraph ? matchExcerpt(paragraph, matcher) : { text: `(heading) ${title}`, pages };
  return hitAt({ document, tree }, sec_id, para_idx ?? 0, shown);
}

/** Adds a document to the tally, pausing after each stretch of text. */
function* scan({ document, text }: Loaded, matcher: Matcher, offset: number, tally: Tally): Generator<void> {
  let matches = 0;
  const note = (count: number, sec_id: number, para_idx?: number): void => {
    matches += count;
    if (count > 0 && tally.places++ >= offset && tally.page.length < PLACES_PER_PAGE)
      tally.page.push({ document, sec_id, para_idx });
  };
  for (const [sec_id, { title, untitled, paragraphs }] of text?.sections.entries() ?? []) {
    // The document's title and an untitled section's label repeat words that stand elsewhere.
    const isRepeated = untitled || (sec_id === 0 && paragraphs.some(({ text }) => text.includes(title)));
    if (!isRepeated) note(matcher(title).length, sec_id);
    for (const [index, paragraph] of paragraphs.entries()) {
      let count = 0;
      for (const stretch of stretchesOf(paragraph.text)) {
        count += matcher(stretch).length;
        yield;
      }
      note(count, sec_id, index);
    }
  }
  const { doc_id, name, live } = document;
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
