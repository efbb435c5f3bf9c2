import { centreX, unionOf, widthOf } from "@deepread/core";
import { countOf, groupWhile, neighbours, shareOf } from "../collections.ts";
import { startsInLowerCase } from "../text.ts";
import { pitch, WRAP_PITCH } from "./candidates.ts";
import { type Column, type Reach, reachOf } from "./columns.ts";
import type { PlacedCell } from "./grid.ts";
import { hasAmounts, type Phrase, type PhraseLine } from "./phrases.ts";
import { passes, strokesBetween } from "./rulings.ts";
import type { Sheet } from "./sheet.ts";
import { isFigure, joinWrapped, labelBreaksOff } from "./wording.ts";

interface Entry extends Reach {
  phrase: Phrase;
}

interface BodyLine {
  line: PhraseLine;
  entries: Entry[];
  /** What it has in the first column. */
  label: Phrase | undefined;
  /** Whether it has anything in the others. */
  hasData: boolean;
  /** A rule or a change of shading parts it from the line above. */
  parted: boolean;
  /** Distance from the line above, in ems. */
  step: number;
}

/** How the table's author tells rows apart. */
interface Habits {
  /** Nearly every row is ruled off or shaded, so lines that are not parted are one row. */
  partsRows: boolean;
  /** Lines further apart than this, in ems, are never one cell. */
  wrapPitch: number;
  /** Rows are spaced wider than wrapped lines, so close lines are one row. */
  spacesRows: boolean;
  stub: Column;
}

/** In ems: lines closer than this overlap, as when a cell is centred beside a wrapped one. */
export const OVERLAP_PITCH = 0.85;
/** In ems: the least difference in spacing that is meant. */
const EXTRA_SPACE = 0.2;
/** What this share of the rows do is the author's habit; totals and subheadings may differ. */
const HABIT_SHARE = 0.7;

function bodyLines(lines: PhraseLine[], columns: Column[], sheet: Sheet): BodyLine[] {
  const lastColumn = columns.at(-1) ?? unionOf(lines);
  return lines.map((line, index) => {
    const above = lines[index - 1] ?? line;
    const entries = line.phrases.map((phrase) => ({ ...reachOf(columns, phrase), phrase }));
    const [first] = line.phrases;
    // An underlined or highlighted phrase parts nothing.
    const parted = [sheet.horizontal, sheet.shadeEdges].some((strokes) => {
      const between = strokesBetween(strokes, above.middle, line.middle);
      return (
        between.some(
          (stroke) => passes(stroke, centreX(first)) && stroke.to - stroke.from > widthOf(first) + line.size,
        ) && between.some((stroke) => passes(stroke, centreX(lastColumn)))
      );
    });
    const label = entries[0]?.left === 0 ? entries[0].phrase : undefined;
    return { line, entries, label, hasData: entries.some(({ left }) => left > 0), parted, step: pitch(above, line) };
  });
}

/** With both a label and data on this share of its lines, a band looks like a row to each line. */
const LEVEL_SHARE = 0.7;
/** From so many lines on, a band is one row only if its label wraps too. */
const TALL_BAND_LINES = 4;

/** Whether the lines between two rules are one row of wrapped words, rather than a group of rows. */
function isOneRow(band: BodyLine[]): boolean {
  const labelled = band.filter((line) => line.label);
  const withAmounts = countOf(band, ({ line }) => hasAmounts(line) && line.phrases.length > 1);
  if (withAmounts > 1 || (withAmounts === 1 && labelled.length > 1 && labelled.length === band.length)) return false;
  const texts = band.flatMap(({ entries }) => entries.map(({ phrase }) => phrase.text));
  const wraps =
    band.slice(1).some(({ entries }) => entries.some(({ phrase }) => startsInLowerCase(phrase.text))) ||
    texts.some(labelBreaksOff);
  const level = countOf(labelled, (line) => line.hasData);
  return (
    level < 2 ||
    level < LEVEL_SHARE * band.length ||
    (wraps && (band.length < TALL_BAND_LINES || labelled.some(({ label }) => label && startsInLowerCase(label.text))))
  );
}

/** The bands that are one row each, in a table with a rule under nearly every row. */
function ruledRows(lines: BodyLine[]): Map<BodyLine, BodyLine[]> {
  const bands = groupWhile(lines, (_, line) => !line.parted);
  const rows = bands.filter(isOneRow);
  const isHabit =
    bands.length >= 2 && rows.length >= HABIT_SHARE * bands.length && rows.flat().length >= 0.5 * lines.length;
  return new Map(isHabit ? rows.flatMap((row) => row.map((line) => [line, row] as const)) : []);
}

function habitsOf(lines: BodyLine[], stub: Column): Habits {
  const full = lines.slice(1).filter((line) => line.label && line.hasData);
  const opening = full.filter(
    (line) =>
      line.entries.some(({ phrase }) => phrase.amount) ||
      !line.entries.some(({ phrase }) => startsInLowerCase(phrase.text)),
  );
  const wraps = lines
    .slice(1)
    .filter(
      (line) =>
        !line.parted &&
        line.step > OVERLAP_PITCH &&
        line.entries.every(({ phrase }) => !phrase.amount) &&
        (!line.label || line.entries.some(({ phrase }) => startsInLowerCase(phrase.text))),
    );
  const tightest = wraps.reduce((least, line) => Math.min(least, line.step), WRAP_PITCH);
  const wrapPitch = wraps.length > 0 ? tightest + EXTRA_SPACE : WRAP_PITCH;
  const afterData = neighbours(lines)
    .filter(([above, line]) => above.hasData && line.label && !startsInLowerCase(line.label.text))
    .map(([, line]) => line);
  return {
    partsRows: afterData.length > 0 && shareOf(afterData, (line) => line.parted) > HABIT_SHARE,
    wrapPitch,
    spacesRows:
      wraps.length > 0 && opening.length > 0 && shareOf(afterData, (line) => line.step > wrapPitch) > HABIT_SHARE,
    stub,
  };
}

const isRestOf = (upper: string, lower: string): boolean =>
  /^\p{Lu}.*\s.*[^:]$/u.test(upper) && (labelBreaksOff(upper) || /^\p{Ll}{2,}\b/u.test(lower));

/** In ems: a shorter label may fill its column only by being the longest in it. */
const SHORTEST_WRAPPED_LABEL = 12;

/** Whether the lower label reads as the rest of the upper one. */
function labelRunsOn(upper: Phrase, lower: Phrase, stub: Column): boolean {
  if (/[:：]$/.test(upper.text)) return false;
  if (
    labelBreaksOff(upper.text) ||
    (startsInLowerCase(lower.text) && !startsInLowerCase(upper.text) && upper.x1 - upper.x0 > 0.5 * (stub.x1 - stub.x0))
  )
    return true;
  const firstWord = ((lower.x1 - lower.x0) * (lower.text.split(" ", 1)[0]?.length ?? 0)) / lower.text.length;
  const isFull =
    upper.text.includes(" ") &&
    upper.x1 + firstWord + upper.size > stub.x1 &&
    upper.x1 - upper.x0 > SHORTEST_WRAPPED_LABEL * upper.size;
  return isFull && upper.bold === lower.bold && lower.x0 > upper.x0 - upper.size;
}

function continuesRow(row: BodyLine[], line: BodyLine, habits: Habits): boolean {
  const figureColumns = new Set(
    row.flatMap(({ entries }) => entries.filter(({ phrase }) => isFigure(phrase.text)).map(({ left }) => left)),
  );
  if (line.entries.some(({ left, phrase }) => figureColumns.has(left) && isFigure(phrase.text))) return false;
  const label = row.findLast((member) => member.label)?.label;
  const hasData = row.some((member) => member.hasData);
  // Some filings set each line of a long label as a row of its own.
  if (label && line.label && !hasData && isRestOf(label.text, line.label.text)) return true;
  if (line.parted) return false;
  if (line.step < OVERLAP_PITCH) return true;
  if (habits.partsRows && hasData && figureColumns.size === 0) return true;
  if (!line.label && figureColumns.size === 0 && hasData) return true;
  if (line.step > habits.wrapPitch) return false;
  if (!line.label) return !hasData || !line.entries.some(({ phrase }) => phrase.amount);
  if (!label) return !line.hasData && startsInLowerCase(line.label.text);
  if (/[:：]$/.test(label.text) && !hasData) return false;
  if ((habits.partsRows && (hasData || label.bold === line.label.bold)) || habits.spacesRows) return true;
  if (!hasData) return labelRunsOn(label, line.label, habits.stub);
  if (line.hasData)
    return line.entries.every(({ phrase }) => startsInLowerCase(phrase.text)) && !startsInLowerCase(label.text);
  return labelBreaksOff(label.text) || (/^[\p{Ll}(]/u.test(line.label.text) && !startsInLowerCase(label.text));
}

/** Bounds the work on a cell that never ends. */
const MOST_LINES_IN_ROW = 60;

/** The body's cells, with wrapped lines put together. Rows count from `firstRow`. */
export function bodyCells(phraseLines: PhraseLine[], columns: Column[], firstRow: number, sheet: Sheet): PlacedCell[] {
  const lines = bodyLines(phraseLines, columns, sheet);
  const habits = habitsOf(lines, columns[0] ?? unionOf(phraseLines));
  const rows: BodyLine[][] = [];
  const bandOf = ruledRows(lines);
  for (const line of lines) {
    const row = rows.at(-1) ?? [];
    const band = bandOf.get(line);
    const goesOn =
      row.length > 0 &&
      row.length < MOST_LINES_IN_ROW &&
      ((band && band[0] !== line) || continuesRow(row, line, habits));
    if (goesOn && columns.length > 1) row.push(line);
    else rows.push([line]);
  }
  return rows.flatMap((row, index) => {
    const byColumn = Map.groupBy(
      row.flatMap((line) => line.entries),
      (entry) => entry.left,
    );
    return [...byColumn].map(([left, entries]) => {
      const spans = left > 0 && countOf(entries, ({ right }) => byColumn.has(right) && right > left) === 0;
      const right = spans ? Math.max(...entries.map((entry) => entry.right)) : left;
      return {
        top: firstRow + index,
        bottom: firstRow + index,
        left,
        right,
        text: joinWrapped(entries.map(({ phrase }) => phrase.text)),
      };
    });
  });
}
