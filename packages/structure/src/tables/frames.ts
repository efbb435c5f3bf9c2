import { centreY, overlapX, type Rect, type TextRun, widthOf } from "@deepread/core";
import { clusters, countOf } from "../collections.ts";
import { ladderTable, titledTable } from "./aligned-table.ts";
import { isTitled } from "./captions.ts";
import { hasAmounts, lineText, type PhraseLine, phraseLines } from "./phrases.ts";
import { type Stroke, strokesBetween } from "./rulings.ts";
import type { RunPool } from "./run-pool.ts";
import type { Sheet } from "./sheet.ts";
import type { TablePart } from "./table-part.ts";
import { isFigureCaption, isTableCaption } from "./wording.ts";

// In ems.
/** From a caption's first line to the rule above it, or past its other lines to the rule below. */
const RULE_ABOVE_CAPTION = 3.5;
const RULE_BELOW_CAPTION = 10;
const SHORTEST_RULE = 6;
/** A row this close outside the rules shows that the table is larger than they are. */
const NEXT_ROW = 1.8;
/** How far past its "Table N" a caption's words are looked for: a narrow table may be centred under them. */
const CAPTION_REACH = 15;

/** In points: rules of one table end this close to each other. */
const SAME_END = 3;
/** In points: tables side by side stand further apart. */
const COLUMN_GAP = 9;
const MOST_FRAMES = 12;
const MOST_RULES = 200;

const between = (a: Stroke, b: Stroke): Rect => ({
  x0: a.from - SAME_END,
  x1: a.to + SAME_END,
  y0: Math.min(a.at, b.at),
  y1: Math.max(a.at, b.at),
});
const linesIn = (area: Rect, pool: RunPool, sheet: Sheet): PhraseLine[] =>
  phraseLines(
    pool.within(area).filter((run) => !run.angle),
    sheet,
  );

/** In points: a taller band without text is the space between two tables, not an empty row. */
const TALLEST_EMPTY_ROW = 30;
/** A line of prose fills this share of the band, and is longer in ems than a label across a narrow table. */
const PROSE_LINE = { share: 0.85, ems: 18 };
/** In ems: a row stands closer to its rules. */
const MOST_PADDING = 2.5;

/** Whether the lines between two rules are something other than rows. */
function interrupts(lines: PhraseLine[], band: Rect): boolean {
  const em = lines[0]?.size;
  if (em === undefined) return band.y1 - band.y0 > TALLEST_EMPTY_ROW;
  const isProse = (line: PhraseLine): boolean =>
    line.phrases.length === 1 &&
    widthOf(line) > PROSE_LINE.share * widthOf(band) &&
    widthOf(line) > PROSE_LINE.ems * em;
  const sticksOut = (line: PhraseLine): boolean => line.x0 < band.x0 - em || line.x1 > band.x1 + em;
  const isFarFromRules =
    (lines[0]?.y0 ?? 0) - band.y0 > MOST_PADDING * em || band.y1 - (lines.at(-1)?.y1 ?? 0) > MOST_PADDING * em;
  return (
    isFarFromRules ||
    countOf(lines, isProse) >= 2 ||
    lines.some((line) => sticksOut(line) || isTableCaption(lineText(line)) || isFigureCaption(lineText(line)))
  );
}

/** The area from the rule nearest a caption to the last rule of the same length that has only rows before it. */
function frameFrom(rules: Stroke[], pool: RunPool, sheet: Sheet): Rect | undefined {
  const [first] = rules;
  if (!first) return undefined;
  // Filings rule each column on its own.
  const gaps = strokesBetween(sheet.horizontal, first.at - SAME_END, first.at + SAME_END).map(({ from, to }) =>
    Math.max(from - first.to, first.from - to),
  );
  if (gaps.some((gap) => gap > 0 && gap < COLUMN_GAP)) return undefined;
  const alike = rules.filter(
    ({ from, to }) => Math.abs(from - first.from) < SAME_END && Math.abs(to - first.to) < SAME_END,
  );
  let last = first;
  for (const rule of alike.slice(1, MOST_RULES)) {
    const band = between(last, rule);
    if (interrupts(linesIn(band, pool, sheet), band)) break;
    last = rule;
  }
  return last === first ? undefined : between(first, last);
}

function hasRowsOutside(frame: Rect, em: number, pool: RunPool, sheet: Sheet): boolean {
  const above = linesIn({ ...frame, y0: frame.y0 - NEXT_ROW * em, y1: frame.y0 }, pool, sheet).at(-1);
  const [below] = linesIn({ ...frame, y0: frame.y1, y1: frame.y1 + NEXT_ROW * em }, pool, sheet);
  const isRow = (line: PhraseLine | undefined): boolean =>
    line !== undefined && line.phrases.length > 1 && !isTableCaption(lineText(line));
  return (
    (isRow(above) && (above?.phrases.length ?? 0) > 2) || (isRow(below) && below !== undefined && hasAmounts(below))
  );
}

/** Tables between level rules, beside a caption that says "Table". Their extent is certain, however little lines up in them. */
export function titledTables(runs: TextRun[], pool: RunPool, sheet: Sheet): TablePart[] {
  const captions = runs.filter((run) => !run.angle && isTitled(run.text)).slice(0, MOST_FRAMES);
  return captions.flatMap((caption) => {
    const { size: em } = caption;
    const y = centreY(caption);
    const [line] = linesIn({ ...caption, x1: caption.x1 + CAPTION_REACH * em }, pool, sheet);
    const reach = { ...caption, x1: Math.max(caption.x1, line?.phrases[0].x1 ?? 0) };
    const isNear = ({ from, to }: Stroke): boolean =>
      to - from > SHORTEST_RULE * em && overlapX(reach, { ...reach, x0: from, x1: to }) > 0;
    const above = strokesBetween(sheet.horizontal, 0, y).filter(isNear).reverse();
    const below = strokesBetween(sheet.horizontal, y + em / 2, Infinity).filter(isNear);
    const sides = [
      y - (above[0]?.at ?? -Infinity) < RULE_ABOVE_CAPTION * em ? above : [],
      (below[0]?.at ?? Infinity) - y < RULE_BELOW_CAPTION * em ? below : [],
    ];
    return sides.flatMap((rules) => {
      const frame = frameFrom(rules, pool, sheet);
      const table = frame && !hasRowsOutside(frame, em, pool, sheet) && titledTable(linesIn(frame, pool, sheet), sheet);
      return table ? pool.take(table) : [];
    });
  });
}

const LEAST_RUNGS = 4;
/** In points. */
const SHORTEST_RUNG = 100;

/** Tables with a rule of one length under each row. The rules hold them together where the rows alone do not line up. */
export function ladderTables(pool: RunPool, settled: Rect[], sheet: Sheet): TablePart[] {
  const isFree = ({ at, from, to }: Stroke): boolean =>
    !settled.some(({ x0, y0, x1, y1 }) => y0 < at && at < y1 && from < x1 && to > x0);
  const long = sheet.horizontal.filter((rule) => rule.to - rule.from > SHORTEST_RUNG && isFree(rule));
  const sets = clusters(long, ({ from }) => from, SAME_END).flatMap((flush) =>
    clusters(flush, ({ to }) => to, SAME_END),
  );
  return sets
    .filter((rules) => rules.length >= LEAST_RUNGS && rules.length <= MOST_RULES)
    .slice(0, MOST_FRAMES)
    .flatMap((rules) => {
      const ladders: Stroke[][] = [];
      for (const rule of rules.sort((a, b) => a.at - b.at)) {
        const last = ladders.at(-1)?.at(-1);
        const band = last && between(last, rule);
        if (band && !interrupts(linesIn(band, pool, sheet), band)) ladders.at(-1)?.push(rule);
        else ladders.push([rule]);
      }
      return ladders;
    })
    .flatMap((rules) => {
      const [first, last] = [rules[0], rules.at(-1)];
      if (!first || !last || rules.length < LEAST_RUNGS) return [];
      const table = ladderTable(linesIn(between(first, last), pool, sheet), sheet);
      return table ? pool.take(table) : [];
    });
}
