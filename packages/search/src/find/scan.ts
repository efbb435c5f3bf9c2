/** Looks for a pattern in the whole text of many documents. The index only says which need not be read. */

import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { ReadyDocument, TreeText } from "@deepread/store";
import { fold } from "../analysis/fold.ts";
import { marginLines, repeatsText } from "../analysis/margin-lines.ts";
import type { Library } from "../library.ts";
import type { Matcher, Pattern } from "./matcher.ts";

/** A long scan yields this often, so that other questions in the process are not held up. */
const YIELD_EVERY_MS = 20;
/** Enough to keep the threads that unpack trees busy, and to hide the wait for a remote store. */
const LOADS_AHEAD = 8;
/** The index is asked about this many documents at once, which is a page of the catalogue. */
const DOCUMENTS_PER_LOOKUP = 500;
const LONGEST_SEGMENT = 5000;

export interface ScanOptions extends Pattern {
  /** Which of the matching places to return. */
  offset: number;
  limit: number;
  /** After this long no further document is begun. The first is always scanned. */
  timeMs: number;
  signal?: AbortSignal | undefined;
}

export interface DocumentMatches {
  doc_id: string;
  doc_name: string;
  matches: number;
}

/** A paragraph, header or footer that matches, or without `para_idx` a heading. */
export interface MatchPlace {
  document: ReadyDocument;
  sec_id: number;
  para_idx?: number;
}

export interface ScanResult {
  scanned: number;
  /** Documents that there was no time for. */
  skipped: number;
  withUnreadPages: number;
  documents: DocumentMatches[];
  /** How many paragraphs and headings match. */
  places: number;
  /** Those that `offset` and `limit` select. */
  page: MatchPlace[];
}

interface Candidate {
  document: ReadyDocument;
  mayMatch: boolean;
}

interface LoadedText {
  document: ReadyDocument;
  /** Undefined if the index ruled the document out. */
  text: TreeText | undefined;
}

/** A matcher starts a new search after each match, so a very long table or listing is searched line by line. */
export const segmentsOf = (text: string): string[] => (text.length > LONGEST_SEGMENT ? text.split("\n") : [text]);

export async function scanForMatches(
  library: Library,
  documents: AsyncIterable<ReadyDocument>,
  options: ScanOptions,
): Promise<ScanResult> {
  const { grams, timeMs, signal } = options;
  const result: ScanResult = { scanned: 0, skipped: 0, withUnreadPages: 0, documents: [], places: 0, page: [] };
  let yieldAt = performance.now() + YIELD_EVERY_MS;
  const candidates = within(timeMs, narrowed(library, documents, grams), result);
  for await (const loaded of loadAhead(library, candidates)) {
    signal?.throwIfAborted();
    for (const _ of scanDocument(loaded, options, result)) {
      if (performance.now() < yieldAt) continue;
      await yieldToEventLoop();
      signal?.throwIfAborted();
      yieldAt = performance.now() + YIELD_EVERY_MS;
    }
  }
  return result;
}

async function* narrowed(
  library: Library,
  documents: AsyncIterable<ReadyDocument>,
  grams: number[],
): AsyncIterable<Candidate> {
  async function lookUp(group: ReadyDocument[]): Promise<Candidate[]> {
    // A question about one document has its tree in memory, and reading that is quicker than asking.
    const lacking = new Set(grams.length > 0 && group.length > 1 ? await library.buildsLacking(group, grams) : []);
    return group.map((document) => ({ document, mayMatch: !lacking.has(document.live.build) }));
  }
  const waiting: ReadyDocument[] = [];
  for await (const document of documents) {
    if (waiting.push(document) === DOCUMENTS_PER_LOOKUP) yield* await lookUp(waiting.splice(0));
  }
  yield* await lookUp(waiting);
}

/** The documents that are reached in time, and at least one. The others are counted as skipped. */
async function* within(ms: number, documents: AsyncIterable<Candidate>, result: ScanResult): AsyncIterable<Candidate> {
  const deadline = performance.now() + ms;
  let reached = 0;
  for await (const document of documents) {
    if (reached++ === 0 || performance.now() < deadline) yield document;
    else result.skipped++;
  }
}

/** Yields the texts in order, while the next few are already loading. */
async function* loadAhead(library: Library, candidates: AsyncIterable<Candidate>): AsyncIterable<LoadedText> {
  // Each group is one load and the documents after it that need none.
  const groups: (Promise<LoadedText> | LoadedText)[][] = [[]];
  for await (const { document, mayMatch } of candidates) {
    if (!mayMatch) {
      groups.at(-1)?.push({ document, text: undefined });
      continue;
    }
    const load = library.text(document).then((text) => ({ document, text }));
    // A failed load throws when it is reached. This only keeps it from being an unhandled rejection until then.
    load.catch(() => undefined);
    if (groups.push([load]) > LOADS_AHEAD) yield* groups.shift() ?? [];
  }
  yield* groups.flat();
}

/** Adds a document to the result, pausing after each segment of text. */
function* scanDocument(
  { document, text }: LoadedText,
  { matcher, offset, limit }: ScanOptions,
  result: ScanResult,
): Generator<void> {
  let matches = 0;
  const note = (count: number, sec_id: number, para_idx?: number): void => {
    matches += count;
    if (count > 0 && result.places++ >= offset && result.page.length < limit)
      result.page.push({ document, sec_id, para_idx });
  };
  for (const [sec_id, { title, untitled, paragraphs }] of text?.sections.entries() ?? []) {
    // The document's title and an untitled section's label are copies of text from elsewhere, so they would count
    // twice.
    const isRepeated = untitled || (sec_id === 0 && paragraphs.some(({ text }) => text.includes(title)));
    if (!isRepeated) note(matcher(title).length, sec_id);
    for (const [index, paragraph] of paragraphs.entries()) {
      let count = 0;
      for (const segment of segmentsOf(paragraph.text)) {
        count += matcher(segment).length;
        yield;
      }
      note(count, sec_id, index);
    }
  }
  if (text) {
    for (const [index, count] of matchesInMargins(text, matcher, matches > 0)) note(count, text.sections.length, index);
  }
  const { doc_id, name, live } = document;
  result.scanned++;
  if (live.damage.unread_pages.length > 0) result.withUnreadPages++;
  if (matches > 0) result.documents.push({ doc_id, doc_name: name, matches });
}

/**
 * The number of matches in each header or footer, by `para_idx`. The same words count once in a series of lines, and
 * not at all in a line that repeats the text.
 */
function* matchesInMargins(tree: TreeText, matcher: Matcher, isInText: boolean): Generator<[number, number]> {
  const isRepeated = repeatsText(tree, !tree.sections[0]?.untitled);
  const counted = new Set<string>();
  for (const line of marginLines(tree)) {
    const found = matcher(line.text).map(({ start, end }) => `${line.series} ${fold(line.text.slice(start, end))}`);
    const fresh = found.filter((key) => !counted.has(key));
    if (fresh.length === 0 || (isInText && isRepeated(line))) continue;
    for (const key of fresh) counted.add(key);
    yield [line.para_idx, fresh.length];
  }
}
