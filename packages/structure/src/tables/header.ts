import { unionOf } from "@deepread/core";
import { type Column, type Reach, reachOf } from "./columns.ts";
import type { PlacedCell } from "./grid.ts";
import { centreX, countOf, neighbours, widthOf } from "./measures.ts";
import { hasAmounts, type Phrase, type PhraseLine } from "./phrases.ts";
import { lengthWithin, passes, strokesBetween } from "./rulings.ts";
import type { Sheet } from "./sheet.ts";
import { isUnits, joinWrapped } from "./wording.ts";

const MOST_HEADER_LINES = 12;
/** Without amounts below to show where the body begins, a rule further down parts rows, not header and body. */
const MOST_TEXT_HEADER_LINES = 5;

/** How many of the lines label the columns. */
export function headerLineCount(lines: PhraseLine[], sheet: Sheet): number {
  const table = unionOf(lines);
  const top = lines.slice(0, MOST_HEADER_LINES + 1);
  const firstRow = top.findIndex((line) => line.phrases.length > 1);
  const edgeAfter = neighbours(top).map(([above, below]) =>
    [sheet.horizontal, sheet.shadeEdges].some((strokes) => {
      const between = strokesBetween(strokes, above.middle, below.middle);
      return (
        between.some((stroke) => passes(stroke, table.x0 + above.size)) &&
        between.reduce((sum, stroke) => sum + lengthWithin(stroke, table.x0, table.x1), 0) > 0.7 * widthOf(table)
      );
    }),
  );
  const firstEdge = edgeAfter.indexOf(true, firstRow) + 1;
  const firstAmounts = top.findIndex(hasAmounts);
  if (
    firstAmounts === 0 &&
    firstEdge === 1 &&
    top[0]?.phrases.every((phrase) => phrase.bold) &&
    !top[0].phrases.some(({ text }) => /[$,]/.test(text))
  )
    return 1;
  if (firstAmounts >= 0) {
    const isLabel = (line: PhraseLine): boolean =>
      line.phrases.length === 1 && line.x0 < table.x0 + 3 * line.size && !isUnits(line.phrases[0].text);
    const end = top.slice(0, firstAmounts).findLastIndex((line) => !isLabel(line)) + 1;
    const lastEdge = edgeAfter.lastIndexOf(true, Math.max(0, end - 1)) + 1;
    const textRows = top
      .slice(firstEdge, end)
      .filter((line) => line.phrases.length > 1 && line.x0 < table.x0 + line.size && !line.phrases[1]?.bold);
    return lastEdge > 0 && firstEdge > 0 && textRows.length > 1 ? firstEdge : end;
  }
  if (firstEdge > 0 && firstEdge <= MOST_TEXT_HEADER_LINES) return firstEdge;
  const firstPlain = top.findIndex((line) => !line.phrases.every((phrase) => phrase.bold));
  return firstPlain > firstRow && firstPlain <= MOST_TEXT_HEADER_LINES ? firstPlain : 0;
}

interface Label extends Reach {
  texts: string[];
  /** Its topmost phrase, and the middle of that phrase's line. */
  first: Phrase;
  top: number;
}

/** The columns over a rule that underlines this phrase alone. */
function underlinedReach(
  phrase: Phrase,
  line: PhraseLine,
  below: number,
  columns: Column[],
  sheet: Sheet,
): Reach | undefined {
  const rule = strokesBetween(sheet.horizontal, line.middle, below).find((stroke) => passes(stroke, centreX(phrase)));
  if (!rule || countOf(line.phrases, (other) => passes(rule, centreX(other))) > 1) return undefined;
  const isOver = (column: Column): boolean => lengthWithin(rule, column.x0, column.x1) > (column.x1 - column.x0) / 2;
  const left = columns.findIndex(isOver);
  return left > 0 ? { left, right: columns.findLastIndex(isOver) } : undefined;
}

/** In ems: how far from the middle of its columns a centred label may stand. */
const OFF_CENTRE = 1.5;

/** The widest stretch of free columns that the phrase is centred over. */
function centredReach(phrase: Phrase, own: Reach, free: Reach, columns: Column[]): Reach {
  const offset = ({ left, right }: Reach): number =>
    Math.abs(centreX({ x0: columns[left]?.x0 ?? 0, x1: columns[right]?.x1 ?? 0 }) - centreX(phrase));
  let [best, reach] = [own, own];
  while (reach.left > free.left || reach.right < free.right) {
    const wider = [
      { ...reach, left: reach.left - 1 },
      { ...reach, right: reach.right + 1 },
    ].filter(({ left, right }) => left >= free.left && right <= free.right);
    reach = wider.reduce((a, b) => (offset(a) <= offset(b) ? a : b));
    if (offset(reach) < Math.max(OFF_CENTRE * phrase.size, offset(best) - phrase.size)) best = reach;
  }
  return best;
}

/** Each phrase of a line with the columns that it labels, given the labels already found below it. */
function reachesOf(line: PhraseLine, below: number, lower: Label[], columns: Column[], sheet: Sheet): Reach[] {
  const own = line.phrases.map((phrase) => reachOf(columns, phrase));
  let taken = 0;
  return line.phrases.map((phrase, index) => {
    const reach = own[index] ?? { left: 0, right: 0 };
    if (reach.left === 0 && reach.right === 0) return reach;
    const under = lower.findLast((label) => label.left <= reach.left && label.right >= reach.right);
    const next = line.phrases[index + 1];
    const half = next
      ? reachOf(columns, { x0: (centreX(phrase) + centreX(next)) / 2, x1: (centreX(phrase) + centreX(next)) / 2 }).left
      : Infinity;
    const free = {
      left: Math.min(reach.left, taken + 1),
      right: Math.max(reach.right, Math.min(half, (own[index + 1]?.left ?? columns.length) - 1)),
    };
    const isStacked =
      under &&
      under.top - line.middle < 1.5 * line.size &&
      Math.min(
        Math.abs(centreX(under.first) - centreX(phrase)),
        Math.abs(under.first.x1 - phrase.x1),
        Math.abs(under.first.x0 - phrase.x0),
      ) <
        0.4 * phrase.size;
    const found =
      underlinedReach(phrase, line, below, columns, sheet) ??
      (isStacked
        ? under
        : lower.length > 0 || reach.left < reach.right
          ? centredReach(phrase, reach, free, columns)
          : reach);
    taken = found.right;
    return { left: found.left, right: found.right };
  });
}

/** The header's cells: the lines over the same columns are one label, and a label over several others is a row above them. */
export function headerCells(lines: PhraseLine[], bodyTop: number, columns: Column[], sheet: Sheet): PlacedCell[] {
  const labels: Label[] = [];
  let below = bodyTop;
  for (const line of lines.toReversed()) {
    const reaches = reachesOf(line, below, labels, columns, sheet);
    line.phrases.forEach((phrase, index) => {
      const { left, right } = reaches[index] ?? { left: 0, right: 0 };
      const under = labels.findLast((label) => label.left <= right && label.right >= left);
      if (under && under.left <= left && under.right >= right) {
        if (under.top === line.middle) under.texts[0] += ` ${phrase.text}`;
        else under.texts.unshift(phrase.text);
        Object.assign(under, { top: line.middle, first: phrase });
      } else labels.push({ left, right, texts: [phrase.text], top: line.middle, first: phrase });
    });
    below = line.middle;
  }
  const cells: PlacedCell[] = [];
  const depths = columns.map(() => 0);
  for (const { left, right, texts } of labels.toReversed()) {
    const top = Math.max(...depths.slice(left, right + 1));
    depths.fill(top + 1, left, right + 1);
    cells.push({ top, bottom: top, left, right, text: joinWrapped(texts) });
  }
  const depth = Math.max(...depths);
  for (const cell of cells) {
    if (depths.slice(cell.left, cell.right + 1).every((reached) => reached === cell.top + 1)) cell.bottom = depth - 1;
  }
  return cells;
}
