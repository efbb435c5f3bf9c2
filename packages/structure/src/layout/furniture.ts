import { type PositionedPage, type TextRun, unionOf } from "@deepread/core";
import { type Fragment, lineOf, toFragments, toRows } from "./lines.ts";
import { groupWhile, maxBy, widthOf } from "./measures.ts";
import type { Line } from "./model.ts";
import { endsSentence, FIGURE_LABEL } from "./wording.ts";

/** Shares of the page's height: where repeated lines are furniture, and where a line may be so by its look alone. */
const BAND = 0.17;
const MARGIN = 0.1;
const MAX_ROWS = 4;
/** Left and right pages differ, and headers change with the chapter: so only pages this near are compared. */
const REACH = 4;
/** In ems: the white that sets a header off from the text. */
const CLEAR_GAP = 1.1;
/** In points. Scanned pages shift further than this, but by less than a line of OCR text is high. */
const SAME_PLACE = 4;
/** Text this many times the size of the body is a title. */
const TITLE_RATIO = 1.2;

const PAGE_NUMBER =
  /^[-–—[(|·\s]*(?:page|p\.|seite|página|第)?\s*(?:(?:[A-Z]{1,3}[-–]\s?)?\d{1,4}|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3}))\s*页?(?:\s*(?:of|\/|von|de|sur|[,，]?\s*共)\s*\d{1,4}\s*页?)?[-–—\])|·\s]*$/i;

export interface PageFurniture {
  above: Line[];
  below: Line[];
  /** The runs that are left. */
  body: TextRun[];
}

/** One of the outermost rows of a page. */
interface EdgeRow {
  line: Line;
  fragments: Fragment[];
  /** From the edge of the page, in points and as a share of its height. */
  offset: number;
  depth: number;
  /** To the next row inwards, in ems. */
  gap: number;
  /** The text without its numbers. */
  pattern: string;
  numbers: number[];
  /** A number that stands apart at one end. */
  folio: number | undefined;
  isScanned: boolean;
}

/** Tells running headers, footers and page numbers from the text of each page. */
export function findFurniture(pages: PositionedPage[], bodySize: number): PageFurniture[] {
  const edges = pages.map(edgeRowsOf);
  const [above = [], below = []] = (["top", "bottom"] as const).map((edge) =>
    furnitureAlong(
      edges.map((rows) => rows[edge]),
      edge === "top",
      bodySize,
    ),
  );
  return pages.map((page, index) => {
    const header = above[index] ?? [];
    const taken = new Set(header.flatMap((line) => line.runs));
    const footer = (below[index] ?? []).filter((line) => !line.runs.some((run) => taken.has(run))).reverse();
    for (const run of footer.flatMap((line) => line.runs)) taken.add(run);
    return { above: header, below: footer, body: page.runs.filter((run) => !taken.has(run)) };
  });
}

function edgeRowsOf({ runs, number, height, ocr }: PositionedPage): Record<"top" | "bottom", EdgeRow[]> {
  const rows = toRows(toFragments(runs.filter((run) => !run.angle && !run.slanted)));
  const describe = (inwards: Fragment[][], isTop: boolean): EdgeRow[] =>
    inwards.slice(0, MAX_ROWS).map((fragments, index) => {
      const line = lineOf(fragments, number);
      const next = unionOf(inwards[index + 1] ?? []);
      const offset = isTop ? line.baseline : height - line.baseline;
      return {
        line,
        fragments,
        offset,
        depth: offset / height,
        gap: (isTop ? next.y0 - line.y1 : line.y0 - next.y1) / line.size,
        pattern: line.text
          .toLowerCase()
          .replace(/\d+/g, "#")
          .replace(/[^\p{L}#]/gu, ""),
        numbers: (line.text.match(/\d+/g) ?? []).map(Number),
        folio: folioOf(line),
        isScanned: ocr !== undefined,
      };
    });
  return { top: describe(rows, true), bottom: describe(rows.toReversed(), false) };
}

function folioOf({ runs, text, size }: Line): number | undefined {
  const parts = groupWhile(runs, (previous, run) => run.x0 - previous.x1 < 0.8 * size);
  const ends = [parts[0], parts.at(-1)].map((part) => part?.map((run) => run.text).join("") ?? "");
  const digits = ends.find((end) => PAGE_NUMBER.test(end)) ?? /^\d{1,4} ?[|•·]|[|•·] ?\d{1,4}$/.exec(text)?.[0];
  return digits === undefined ? undefined : Number(/\d+/.exec(digits)?.[0] ?? 0);
}

/** For each page, the rows from one edge inwards that are furniture. */
function furnitureAlong(pages: EdgeRow[][], isTop: boolean, bodySize: number): Line[][] {
  const found = pages.map((rows, index) => {
    const before = pages.slice(Math.max(0, index - REACH), index);
    const near = [...before, ...pages.slice(index + 1, index + 1 + REACH)];
    const isRunning = (row: EdgeRow, rank: number): boolean => {
      if (isPageNumber(row, rank, isTop)) return true;
      const isTitle = row.line.size > TITLE_RATIO * bodySize;
      if (!isTitle && isMarginal(row, isTop, near.length < 2)) return true;
      if (isTableRow(row)) return false;
      const repeats = near.filter((others) => others.some((other) => recurs(row, other)));
      if (repeats.length === 0 || (repeats.length < 2 && near.length > 2 && row.depth > MARGIN)) return false;
      // A title that later pages repeat is a heading where it first stands.
      const mayBeHeading = isTop && (isTitle || (rank > 0 && row.line.runs.every((run) => run.bold)));
      return !mayBeHeading || row.folio !== undefined || repeats.some((others) => before.includes(others));
    };
    const running = rows.map(isRunning);
    // A header's outer line may change with the section while the line within it repeats.
    const isEnclosed = (rank: number): boolean =>
      rank === 0 && running[1] === true && (rows[1]?.depth ?? 1) < MARGIN && (rows[0]?.line.size ?? 0) <= bodySize;
    let count = running.findIndex((is, rank) => !is && !isEnclosed(rank));
    if (count < 0) count = rows.length;
    return rows.slice(0, count);
  });

  const slot = usualSlot(found.map((rows) => rows[0]));
  return found.map((rows, index) => {
    const outermost = pages[index]?.[0];
    const fillsSlot = rows.length === 0 && outermost && outermost.gap > CLEAR_GAP && slotOf(outermost) === slot;
    return (fillsSlot ? [outermost] : rows).map((row) => row.line);
  });
}

function isPageNumber({ line, depth, gap }: EdgeRow, rank: number, isTop: boolean): boolean {
  if (!PAGE_NUMBER.test(line.text) || /^\(?(?:19|20)\d\d\)?$|^\(\d+\)$/.test(line.text)) return false;
  // A page printed from the web has its number where its text ends.
  return depth < (isTop ? MARGIN + 0.02 : BAND) ? gap > 0.3 || rank === 0 : !isTop && rank === 0 && gap > CLEAR_GAP;
}

/** What is furniture on the evidence of its own page. Where there are no others to compare, less has to do. */
function isMarginal({ line, depth, gap, folio, fragments }: EdgeRow, isTop: boolean, isAlone: boolean): boolean {
  if (depth > MARGIN + 0.02) return false;
  if (line.runs.every((run) => run.role === "Artifact") && gap > 0.5) return true;
  if (!isAlone || gap < CLEAR_GAP || FIGURE_LABEL.test(line.text) || fragments.length > 3) return false;
  if (folio !== undefined) return !endsSentence(line.text);
  return depth < 0.075 && !endsSentence(line.text) && (fragments.length > 1 || !isTop || !line.runs[0]?.bold);
}

/** The header of a long table repeats too, but the table needs it. */
function isTableRow({ fragments, gap, depth, folio }: EdgeRow): boolean {
  if (fragments.length > 3) return folio === undefined || gap < CLEAR_GAP;
  return fragments.length > 1 && gap < CLEAR_GAP && depth > 0.06;
}

/** Whether a row of another page is the same but for its page number, or has the next page number in the same place. */
function recurs(row: EdgeRow, other: EdgeRow): boolean {
  const step = other.line.page - row.line.page;
  const tolerance = row.isScanned ? 2 * row.line.size : SAME_PLACE;
  const isInPlace = row.depth < BAND && Math.abs(row.offset - other.offset) < tolerance;
  if (!row.isScanned && Math.abs(row.line.size - other.line.size) > 0.1 * row.line.size) return false;
  if (isInPlace && row.folio !== undefined && other.folio === row.folio + step && row.gap > CLEAR_GAP) return true;
  if (row.pattern !== other.pattern) return false;
  const changes = row.numbers.map((number, index) => (other.numbers[index] ?? 0) - number).filter(Boolean);
  if (changes.length === 0) return isInPlace;
  if (changes.length > 1 || changes[0] !== step || isNumberedTitle(row)) return false;
  return isInPlace || (row.gap > CLEAR_GAP && widthOf(row.line) < 30 * row.line.size);
}

/** Where each page is one exhibit or one exercise, their numbers keep step with the pages. */
const isNumberedTitle = ({ line, depth }: EdgeRow): boolean =>
  /^(?:chapter|section|article|part|item|note|exhibit|schedule|appendix|table|figure|step|lesson)\s+\d/i.test(
    line.text,
  ) ||
  (depth > 0.06 && /^\d+(?:\.\d+)*\.? \p{L}/u.test(line.text) && line.runs.every((run) => run.bold));

const slotOf = ({ offset, line }: EdgeRow): string =>
  [Math.round(offset), line.size, line.runs[0]?.font, line.runs[0]?.color].join();

/** The place and style in which most pages have furniture: what stands there is a header, whatever it says. */
function usualSlot(outermost: (EdgeRow | undefined)[]): string | undefined {
  const slots = Map.groupBy(
    outermost.flatMap((row) => (row && row.depth < BAND ? [row] : [])),
    slotOf,
  );
  const [slot, rows = []] = maxBy(slots, ([, members]) => members.length) ?? [];
  return rows.length >= Math.max(3, 0.4 * outermost.length) ? slot : undefined;
}
