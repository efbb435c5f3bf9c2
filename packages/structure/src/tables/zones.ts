import { centreX, overlapX, overlapY, type TextRun, unionOf, widthOf } from "@deepread/core";
import { clusters, countOf, median, neighbours, shareOf } from "../collections.ts";
import { startsInLowerCase } from "../text.ts";
import { type Phrase, type PhraseLine, phraseLines, runsOf } from "./phrases.ts";
import { strokesBetween } from "./rulings.ts";
import type { Sheet } from "./sheet.ts";
import { hasCjk } from "./wording.ts";

/** Consecutive full lines of a paragraph, narrow enough to have another column beside them. */
type Stack = Phrase[];

const LEAST_STACKED_LINES = 3;
// Shares of the width of the text.
const NARROWEST_COLUMN = 0.2;
const WIDEST_COLUMN = 0.52;
/** When prose shows on one side of a gutter only: how far that may lie from the middle, and the prose from its margin. */
const OFF_CENTRE = 0.05;
/** A ragged line still fills this much of its column. */
const FULL_LINE = 0.8;
/** In ems. Rules closer than this, above and below, enclose a row of a table rather than a page. */
const TALLEST_ROW = 20;
const MOST_COLUMNS = 4;
/** In points, from a column's edge to its gutter. */
const CLEARANCE = 4;
const WIDEST_CLEARANCE = 6;
/** Away from the middle, so many lines of prose show a column, if this share of the text beside them differs so in size. */
const LEAST_LINES_BESIDE_INSET = 5;
const INSET_SHARE = 0.7;
const OTHER_SIZE = 0.1;

/** In ems: the lines of a paragraph are longer than most cells, and follow each other more closely than spaced rows. */
const PROSE_LINE = { shortest: 10, widestPitch: 2 };
/** In points: the lines of a column begin this near each other, and justified ones are this alike in width. */
const FLUSH = { start: 3, width: 1 };

function proseStacks(lines: PhraseLine[], width: number): Stack[] {
  const isColumnWide = (phrase: Phrase): boolean =>
    widthOf(phrase) > NARROWEST_COLUMN * width &&
    widthOf(phrase) < WIDEST_COLUMN * width &&
    widthOf(phrase) > PROSE_LINE.shortest * phrase.size;
  const candidates = lines.flatMap((line) => line.phrases.filter(isColumnWide));
  const stacks: Stack[] = [];
  for (const flush of clusters(candidates, (phrase) => phrase.x0, FLUSH.start)) {
    let previous: Phrase | undefined;
    for (const phrase of flush.sort((a, b) => a.y0 - b.y0)) {
      const [narrower, wider] = [
        Math.min(widthOf(phrase), widthOf(previous ?? phrase)),
        Math.max(widthOf(phrase), widthOf(previous ?? phrase)),
      ];
      const runsOn = hasCjk(phrase.text)
        ? wider - narrower < phrase.size
        : narrower > FULL_LINE * wider && (startsInLowerCase(phrase.text) || wider - narrower < FLUSH.width);
      if (previous && runsOn && phrase.y0 - previous.y0 < PROSE_LINE.widestPitch * phrase.size)
        stacks.at(-1)?.push(phrase);
      else stacks.push([phrase]);
      previous = phrase;
    }
  }
  return stacks.filter((stack) => stack.length >= LEAST_STACKED_LINES);
}

/** Whether most of what stands level with a column of prose is in smaller or larger type, as a chart or a sidebar is. */
function isBesideInset(column: Phrase[], lines: PhraseLine[]): boolean {
  const area = unionOf(column);
  const size = median(column.map((phrase) => phrase.size));
  const beside = lines.flatMap(({ phrases }) =>
    phrases.filter((phrase) => overlapY(phrase, area) > 0 && overlapX(phrase, area) < 0),
  );
  const differs = (phrase: Phrase): boolean => Math.abs(phrase.size - size) > OTHER_SIZE * size;
  return column.length >= LEAST_LINES_BESIDE_INSET && shareOf(beside, differs) > INSET_SHARE;
}

/** The x of a gutter between columns of prose, or between prose and something else, if there is one. */
function gutterOf(prose: Phrase[], lines: PhraseLine[]): number | undefined {
  const text = unionOf(lines);
  const columns = clusters(prose, (phrase) => phrase.x0, NARROWEST_COLUMN * widthOf(text) * 0.5).map((phrases) => ({
    x0: median(phrases.map((phrase) => phrase.x0)),
    x1: unionOf(phrases).x1,
    phrases,
  }));
  const [left, right] = neighbours(columns).find(([a, b]) => a.x1 < b.x0) ?? [];
  if (left && right) return right.x0 - Math.min((right.x0 - left.x1) / 2, WIDEST_CLEARANCE);

  const isNear = (a: number, b: number): boolean => Math.abs(a - b) < OFF_CENTRE * widthOf(text);
  for (const { x0, x1, phrases } of columns) {
    // A lone column that reaches neither margin is a table's wrapped cells.
    const edge = isNear(x0, text.x0) ? x1 + CLEARANCE : isNear(x1, text.x1) ? x0 - CLEARANCE : undefined;
    if (edge !== undefined && (isNear(edge, centreX(text)) || isBesideInset(phrases, lines))) return edge;
  }
  return undefined;
}

/** In points: what reaches less far past the gutter only touches it. */
const CROSSING = 2;

/** Stretches of lines that neither text nor a rule across the gutter interrupts. */
function stretchesAlong(
  gutter: number,
  lines: PhraseLine[],
  sheet: Sheet,
): { lines: PhraseLine[]; ruledAbove: boolean }[] {
  const crosses = (x0: number, x1: number): boolean => x0 < gutter - CROSSING && x1 > gutter + CROSSING;
  const isCrossing = (line: PhraseLine): boolean => line.phrases.some(({ x0, x1 }) => crosses(x0, x1));
  const stretches: { lines: PhraseLine[]; ruledAbove: boolean }[] = [];
  lines.forEach((line, index) => {
    const previous = lines[index - 1];
    const ruledAbove = [sheet.horizontal, sheet.shadeEdges].some((strokes) =>
      strokesBetween(strokes, previous?.middle ?? 0, line.middle).some(({ from, to }) => crosses(from, to)),
    );
    if (!previous || ruledAbove || isCrossing(line) || isCrossing(previous)) stretches.push({ lines: [], ruledAbove });
    stretches.at(-1)?.lines.push(line);
  });
  return stretches;
}

/**
 * The page's lines, in parts that hold one column of text each. Without this, a table in one column would take the
 * prose beside it for cells.
 */
export function zonesOf(runs: TextRun[], sheet: Sheet, columnsLeft = MOST_COLUMNS, pageWidth?: number): PhraseLine[][] {
  const lines = phraseLines(runs, sheet);
  const width = pageWidth ?? widthOf(unionOf(lines));
  const prose = new Set(columnsLeft > 1 ? proseStacks(lines, width).flat() : []);
  const gutter = gutterOf([...prose], lines);
  if (gutter === undefined) return [lines];
  const zones: PhraseLine[][] = [[]];
  const stretches = stretchesAlong(gutter, lines, sheet);
  stretches.forEach((stretch, index) => {
    const proseLines = countOf(stretch.lines, (line) => line.phrases.some((phrase) => prose.has(phrase)));
    const { y0, y1 } = unionOf(stretch.lines);
    const isRow =
      stretch.ruledAbove &&
      (stretches[index + 1]?.ruledAbove || stretches[index - 1]?.ruledAbove) &&
      y1 - y0 < TALLEST_ROW * (stretch.lines[0]?.size ?? 0);
    if (proseLines < LEAST_STACKED_LINES || isRow) {
      zones.at(-1)?.push(...stretch.lines);
      return;
    }
    const sides = Map.groupBy(runsOf(stretch.lines), (run) => centreX(run) < gutter);
    for (const side of sides.values()) zones.push(...zonesOf(side, sheet, columnsLeft - 1, width));
    zones.push([]);
  });
  return zones.filter((zone) => zone.length > 0);
}
