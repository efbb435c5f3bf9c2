import { centreX, type TextRun, unionOf, widthOf } from "@deepread/core";
import { clusters, countOf, median, neighbours } from "../collections.ts";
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
/** How far from the middle a gutter may lie when prose shows on one side of it only. */
const OFF_CENTRE = 0.05;
/** A ragged line still fills this much of its column. */
const FULL_LINE = 0.8;
/** In ems. Rules closer than this, above and below, enclose a row of a table rather than a page. */
const TALLEST_ROW = 20;
const MOST_COLUMNS = 4;

function proseStacks(lines: PhraseLine[], width: number): Stack[] {
  const isColumnWide = (phrase: Phrase): boolean =>
    widthOf(phrase) > NARROWEST_COLUMN * width &&
    widthOf(phrase) < WIDEST_COLUMN * width &&
    widthOf(phrase) > 10 * phrase.size;
  const candidates = lines.flatMap((line) => line.phrases.filter(isColumnWide));
  const stacks: Stack[] = [];
  for (const flush of clusters(candidates, (phrase) => phrase.x0, 3)) {
    let previous: Phrase | undefined;
    for (const phrase of flush.sort((a, b) => a.y0 - b.y0)) {
      const [narrower, wider] = [
        Math.min(widthOf(phrase), widthOf(previous ?? phrase)),
        Math.max(widthOf(phrase), widthOf(previous ?? phrase)),
      ];
      const runsOn = hasCjk(phrase.text)
        ? wider - narrower < phrase.size
        : narrower > FULL_LINE * wider && (startsInLowerCase(phrase.text) || wider - narrower < 1);
      if (previous && runsOn && phrase.y0 - previous.y0 < 2 * phrase.size) stacks.at(-1)?.push(phrase);
      else stacks.push([phrase]);
      previous = phrase;
    }
  }
  return stacks.filter((stack) => stack.length >= LEAST_STACKED_LINES);
}

/** The x of a gutter between columns of prose, if there is one. */
function gutterOf(prose: Phrase[], lines: PhraseLine[]): number | undefined {
  const text = unionOf(lines);
  const columns = clusters(prose, (phrase) => phrase.x0, NARROWEST_COLUMN * widthOf(text) * 0.5).map((phrases) => ({
    x0: median(phrases.map((phrase) => phrase.x0)),
    x1: unionOf(phrases).x1,
  }));
  const [left, right] = neighbours(columns).find(([a, b]) => a.x1 < b.x0) ?? [];
  if (left && right) return right.x0 - Math.min((right.x0 - left.x1) / 2, 6);
  const middle = centreX(text);
  const edges = columns.flatMap(({ x0, x1 }) => [x0 - 4, x1 + 4]);
  return edges.find((edge) => Math.abs(edge - middle) < OFF_CENTRE * widthOf(text));
}

/** Stretches of lines that neither text nor a rule across the gutter interrupts. */
function stretchesAlong(
  gutter: number,
  lines: PhraseLine[],
  sheet: Sheet,
): { lines: PhraseLine[]; ruledAbove: boolean }[] {
  const crosses = (x0: number, x1: number): boolean => x0 < gutter - 2 && x1 > gutter + 2;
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
