import { centreX, overlapX, type Rect, unionOf, widthOf } from "@deepread/core";
import { countOf, median, neighbours } from "../collections.ts";
import { startsInLowerCase } from "../text.ts";
import { hasAmounts, lineText, type PhraseLine } from "./phrases.ts";
import { lengthWithin, passes, type Stroke, strokesBetween } from "./rulings.ts";
import type { Sheet } from "./sheet.ts";
import { isFigure, isFigureCaption, isStatementTitle, isTableCaption, isUnits, isYear } from "./wording.ts";

// Distances from one line's middle to the next, in ems.
/** Up to here, lines may be one wrapped cell. */
export const WRAP_PITCH = 1.6;
/** Leaves room for an empty row. */
const ROW_PITCH = 3.2;
/** Rows this far apart are one table only if they line up. */
const WIDEST_PITCH = 6;
const HEADER_PITCH = 2.3;
/** Closer lines overlap, so they are parts of one row. */
const SAME_ROW_PITCH = 0.9;

// Other distances, in ems.
/** A line that begins or ends this near an edge, as an indented one does, has not left its column. */
const EDGE_SLACK = 2;
/** Labels are wider than the figures under them, and stick out by up to this. */
const OVERHANG = 4;
/** A title stands no further from the middle of its table. */
const OFF_CENTRE = 2;
/** From a line's middle to a rule that frames it. */
const RULE_REACH = 1.5;

/** A line so much larger than the rows around it is a heading between two tables. */
const HEADING_SIZE = 1.22;
/** More lines of labels in a row are a list or a paragraph. */
const MOST_LABEL_LINES = 7;
/** More lines that run on under the columns are a paragraph, not a long label. */
const MOST_LINES_ACROSS = 2;

export const pitch = (above: PhraseLine, below: PhraseLine): number =>
  (below.middle - above.middle) / Math.max(above.size, below.size);

const isRow = (line: PhraseLine): boolean => line.phrases.length > 1;

/** In ems: an amount that opens its row further in than this stands in a column, and the row has no label. */
const DEEPEST_INDENT = 4;

/** Where the columns after the first begin, going by the given rows. */
function stubEnd(rows: PhraseLine[]): number {
  const left = unionOf(rows).x0;
  const starts = rows.flatMap(({ phrases: [first, second], size }) =>
    first.amount && first.x0 > left + DEEPEST_INDENT * size ? first.x0 : (second?.x0 ?? []),
  );
  return starts.reduce((least, start) => Math.min(least, start), Infinity);
}

const linesUp = (a: PhraseLine, b: PhraseLine): boolean => {
  const [fewer, more] = a.phrases.length <= b.phrases.length ? [a, b] : [b, a];
  let at = 0;
  return fewer.phrases.every((phrase) => {
    while ((more.phrases[at]?.x1 ?? Infinity) < phrase.x0) at++;
    const match = more.phrases[at++];
    return match !== undefined && overlapX(phrase, match) > 0;
  });
};

/** Whether the line heads columns anew, below rows of amounts. */
function isNewHeader(line: PhraseLine, rows: PhraseLine[]): boolean {
  if (hasAmounts(line) || !rows.some(hasAmounts)) return false;
  const amounts = rows.flatMap((row) => row.phrases.slice(1).filter((phrase) => phrase.amount));
  const overAmounts = line.phrases.filter(
    (phrase) =>
      phrase.x0 >= stubEnd(rows) - OVERHANG * line.size &&
      amounts.some((amount) => overlapX(amount, phrase) > -line.size),
  );
  return (
    (overAmounts.length > 0 && overAmounts.every((phrase) => phrase.bold || isYear(phrase.text))) ||
    (overAmounts.length > 1 &&
      rows.filter(hasAmounts).every((row) => row.phrases.slice(1).every(({ text }) => isFigure(text))))
  );
}

const NOTE_OR_LEAD_IN = /^the following|^\(\w\) .{50}|(?:as follows|the following|\(in \w+ions[^)]*\)):$/i;

/** Whether `row` belongs with the rows above it, given the lines of one phrase in between. */
function goesOn(rows: PhraseLine[], between: PhraseLine[], row: PhraseLine): boolean {
  const last = rows.at(-1);
  if (!last || isTableCaption(lineText(row)) || isNewHeader(row, rows)) return false;
  const aligned = rows.some((other) => linesUp(other, row));
  const widest = aligned && row.phrases.length > 2 ? WIDEST_PITCH : ROW_PITCH;
  const steps = neighbours([last, ...between, row]).map(([above, below]) => pitch(above, below));
  if (steps.some((step) => step > widest)) return false;
  if (between.some((line) => isTableCaption(lineText(line)) || (isStatementTitle(lineText(line)) && !hasAmounts(row))))
    return false;
  if (!hasAmounts(row) && between.some((line) => NOTE_OR_LEAD_IN.test(lineText(line)))) return false;
  if (
    between.some((line) => isFigureCaption(lineText(line)) || line.size > HEADING_SIZE * Math.max(last.size, row.size))
  )
    return false;
  const end = stubEnd([...rows, row]);
  const fromStub = between.filter((line) => line.x0 < end - EDGE_SLACK * line.size);
  const across = fromStub.filter((line) => line.x1 > end + EDGE_SLACK * line.size);
  if (fromStub.length > MOST_LABEL_LINES) return false;
  if (across.length === 0) return true;
  if (!rows.some(hasAmounts) && !hasAmounts(row))
    return across.length === 1 && aligned && steps.every((step) => step < HEADER_PITCH) && row.phrases.length > 2;
  // A long label may run on under the columns, but a sentence that leads to the next table ends one.
  return (
    across.length <= MOST_LINES_ACROSS &&
    (aligned || !rows.some(hasAmounts)) &&
    hasAmounts(row) &&
    !across.some((line) => /\.$/.test(lineText(line)))
  );
}

/** Share of the width: a shorter rule underlines only some of the columns. */
const ACROSS_SHARE = 0.8;

const isRuledAcross = (strokes: Stroke[], area: Rect): boolean =>
  strokes.some((stroke) => lengthWithin(stroke, area.x0, area.x1) > ACROSS_SHARE * widthOf(area));

/** A title that shares its line with the company's name looks like a row. */
function isTitleLine(line: PhraseLine): boolean {
  return (
    (line.phrases.length <= 2 && !hasAmounts(line) && line.phrases.some(({ text }) => isStatementTitle(text))) ||
    isTableCaption(lineText(line)) ||
    isFigureCaption(lineText(line))
  );
}

/** The first of so many parts of the table's width is left to the stub: a label over columns begins further in. */
const STUB_PARTS = 4;
/** A line that fits so many times into the table's width is narrow enough to label one column. */
const LABELS_ABREAST = 5;
/** The lines of one label differ in size by less than this factor. */
const SAME_SIZE = 1.1;
/** In ems: a line that ends this near the first column of figures belongs to it rather than to the stub. */
const NEAR_COLUMNS = 3;

/** Whether a line above the first row labels columns. Titles start in the stub, or are centred over the whole table. */
function headsColumns(line: PhraseLine, below: PhraseLine, rows: PhraseLine[], sheet: Sheet): boolean {
  if (
    pitch(line, below) > HEADER_PITCH ||
    isTitleLine(line) ||
    line.size > HEADING_SIZE * median(rows.map(({ size }) => size))
  )
    return false;
  const table = unionOf(rows);
  if (line.x1 > table.x1 + OVERHANG * line.size || line.x1 < table.x0) return false;
  const isOffCentre =
    Math.abs(centreX(line) - centreX(table)) > OFF_CENTRE * line.size &&
    line.x0 > table.x0 + widthOf(table) / STUB_PARTS;
  const isStacked =
    pitch(line, below) < WRAP_PITCH &&
    below.phrases.some((phrase) => Math.abs(centreX(phrase) - centreX(line)) < line.size / 2);
  if (isOffCentre && isStacked && !isUnits(lineText(line)) && line.size < SAME_SIZE * below.size) return true;
  const rules = strokesBetween(sheet.horizontal, line.middle, below.middle);
  const end = stubEnd(rows.some(hasAmounts) ? rows.filter(hasAmounts) : rows);
  const underline = rules.find((rule) => passes(rule, centreX(line)));
  const rulesAbove = strokesBetween(sheet.horizontal, line.middle - RULE_REACH * line.size, line.middle);
  if (line.x1 < end) {
    const isFramed = isRuledAcross(rulesAbove, table) && !underline && pitch(line, below) < WRAP_PITCH;
    return (
      pitch(line, below) < SAME_ROW_PITCH ||
      isFramed ||
      (line.x0 > (table.x0 + end) / 2 &&
        line.x1 > end - NEAR_COLUMNS * line.size &&
        Math.abs(centreX(line) - centreX(table)) > OFF_CENTRE * line.size)
    );
  }
  const stubText = unionOf(rows.map((row) => row.phrases[0]).filter((phrase) => phrase.x1 < end));
  if (line.x0 < Math.min(stubText.x1, end - EDGE_SLACK * line.size) && line.x0 < (table.x0 + end) / 2) return false;
  if (underline && underline.from > table.x0 + EDGE_SLACK * line.size) return true;
  const text = lineText(line);
  const isCentred = Math.abs(centreX(line) - centreX(table)) < OFF_CENTRE * line.size;
  const isOneColumn =
    widthOf(line) < widthOf(table) / LABELS_ABREAST &&
    pitch(line, below) < WRAP_PITCH &&
    countOf(below.phrases, (phrase) => overlapX(phrase, line) > 0) === 1;
  if (isUnits(text) && (isCentred || !/^\(/.test(text))) return false;
  if (isRuledAcross(rules, table) && !isRuledAcross(rulesAbove, table) && line.x0 < end) return false;
  return !isCentred || isOneColumn || isRuledAcross(rulesAbove, table);
}

/** The lines of a wrapped cell begin within one part in so many of an em of each other. */
const FLUSH_PARTS = 4;

/** Whether a line below the last row is the rest of one of its cells, or a total without a label. */
function endsCell(line: PhraseLine, above: PhraseLine, rows: PhraseLine[], sheet: Sheet): boolean {
  const table = unionOf(rows);
  const end = stubEnd(rows);
  const inStub = line.x0 < end - EDGE_SLACK * line.size;
  if (line.x1 > table.x1 + OVERHANG * line.size || line.x0 < table.x0 - line.size || (inStub && line.x1 > end))
    return false;
  if (hasAmounts(line)) return !inStub && pitch(above, line) < HEADER_PITCH;
  if (
    pitch(above, line) > WRAP_PITCH ||
    isRuledAcross(strokesBetween(sheet.horizontal, above.middle, line.middle), table)
  )
    return false;
  const isFramed = [sheet.horizontal, sheet.shadeEdges].some((strokes) =>
    isRuledAcross(strokesBetween(strokes, line.middle, line.middle + RULE_REACH * line.size), table),
  );
  const isFlush = above.phrases.some(({ x0, amount }) => !amount && Math.abs(x0 - line.x0) < line.size / FLUSH_PARTS);
  return (
    isFramed ||
    (isFlush && !inStub) ||
    pitch(above, line) < SAME_ROW_PITCH ||
    startsInLowerCase(lineText(line)) ||
    (!inStub && !rows.some(hasAmounts))
  );
}

/** So many of the nearest rows stand for the table when a line is judged. */
const ROWS_CONSULTED = 8;

/** Stretches of a zone's lines that may be tables: lines of several phrases, and the lines that go with them. */
export function candidatesIn(lines: PhraseLine[], sheet: Sheet): PhraseLine[][] {
  const cores: { first: number; last: number; rows: PhraseLine[] }[] = [];
  lines.forEach((line, index) => {
    if (!isRow(line) || isTitleLine(line)) return;
    const core = cores.at(-1);
    if (core && goesOn(core.rows.slice(-ROWS_CONSULTED), lines.slice(core.last + 1, index), line)) {
      core.last = index;
      core.rows.push(line);
    } else cores.push({ first: index, last: index, rows: [line] });
  });
  let free = 0;
  return cores.map(({ first, last, rows }, index) => {
    const holds = (test: typeof endsCell, at: number, next: number, near: PhraseLine[]): boolean => {
      const [line, neighbour] = [lines[at], lines[next]];
      return line !== undefined && neighbour !== undefined && test(line, neighbour, near, sheet);
    };
    const [top, bottom] = [rows.slice(0, 2 * ROWS_CONSULTED), rows.slice(-ROWS_CONSULTED)];
    while (first > free && holds(headsColumns, first - 1, first, top)) first--;
    const limit = cores[index + 1]?.first ?? lines.length;
    while (last + 1 < limit && holds(endsCell, last + 1, last, bottom)) last++;
    free = last + 1;
    return lines.slice(first, last + 1);
  });
}
