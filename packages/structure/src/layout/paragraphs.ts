import { centreX, type Rect, type TextRun, widthOf } from "@deepread/core";
import { groupWhile, lowerMedian } from "../collections.ts";
import { startsInLowerCase } from "../text.ts";
import type { Line } from "./model.ts";
import {
  BULLET,
  ENUMERATOR,
  endsMidPhrase,
  endsSentence,
  endsWithLeader,
  FIGURE_LABEL,
  SECTION_NUMBER,
  UNSPACED,
} from "./wording.ts";

// All in ems.
/** From baseline to baseline: where nothing else is known, and in double-spaced text. */
const DEFAULT_PITCH = 1.35;
const MAX_PITCH = 2.7;
/** Lines further apart than their usual pitch by this much are paragraphs apart. */
const PARAGRAPH_SPACE = 0.22;
const MIN_INDENT = 0.6;
/** Ragged text is balanced by eye or by penalty, so a word may be carried over although it would just fit. */
const RAGGED_SLACK = 2;
/** Lines this many times the size of the body are display type, which is broken by sense. */
const DISPLAY_RATIO = 1.15;

export interface Typesetting {
  /** The size of the document's body text. */
  em: number;
  rightToLeft: boolean;
  /** Sizes and places were measured from a picture. */
  isScanned: boolean;
  /** In a typewritten document a fixed-width font does not mean code. */
  isTypewritten: boolean;
}

export interface LineGroup {
  lines: Line[];
  isCode: boolean;
  /** The last line reaches the margin. */
  endsFull: boolean;
}

/** Groups the lines of one column into paragraphs, list items, headings and listings. */
export function groupLines(lines: Line[], column: Rect, setting: Typesetting): LineGroup[] {
  const isCode = (line: Line): boolean => !setting.isTypewritten && line.runs.every((run) => run.monospaced);
  const pitches = usualPitches(lines, column, setting);
  const passages = groupWhile(lines, (above, line) => {
    const pitch = (line.baseline - above.baseline) / line.size;
    if (isCode(above) && isCode(line)) return pitch < MAX_PITCH;
    if (!haveSameSize(above, line, setting))
      return pitch < DEFAULT_PITCH + 0.3 && breaksMidSentence(above, line, column);
    const usual = pitches.get(sizeClass(line, setting)) ?? DEFAULT_PITCH;
    if (pitch <= usual + (setting.isScanned ? 2 : 1) * PARAGRAPH_SPACE) return true;
    return pitch < MAX_PITCH && breaksMidSentence(above, line, column);
  });

  return passages.flatMap((passage) => {
    const measure = measureOf(passage, column, setting);
    const groups = groupWhile(passage, (above, line, group) => {
      if (group.every(isCode)) return isCode(line) || (group.length === 1 && breaksMidSentence(above, line, column));
      return continues(group, above, line, measure, setting);
    });
    return groups.map((group) => {
      const last = group.at(-1) ?? group[0];
      const endsFull = measure.room(last) < Math.max(3 * RAGGED_SLACK * last.size, 0.12 * widthOf(column));
      return { lines: group, isCode: group.every(isCode), endsFull };
    });
  });
}

const breaksMidSentence = (above: Line, line: Line, column: Rect): boolean =>
  widthOf(above) > 0.75 * widthOf(column) &&
  startsInLowerCase(line.text) &&
  !endsSentence(above.text) &&
  !ENUMERATOR.test(line.text);

export const haveSameSize = (a: Line, b: Line, { isScanned }: Pick<Typesetting, "isScanned">): boolean =>
  Math.abs(a.size - b.size) <= (isScanned ? 0.25 : 0.07) * Math.max(a.size, b.size);

const sizeClass = (line: Line, { isScanned }: Typesetting): number => (isScanned ? 0 : Math.round(line.size));

/** By size of type, the pitch of lines within a paragraph. */
function usualPitches(lines: Line[], column: Rect, setting: Typesetting): Map<number, number> {
  const samples = lines.flatMap((line, index) => {
    const above = lines[index - 1];
    if (!above || !haveSameSize(above, line, setting)) return [];
    const pitch = (line.baseline - above.baseline) / line.size;
    const wraps = widthOf(above) > 0.7 * widthOf(column) && !endsSentence(above.text) && !endsWithLeader(above.text);
    return wraps && pitch > 0.9 && pitch < MAX_PITCH ? [{ size: sizeClass(line, setting), pitch }] : [];
  });
  const pitches = new Map<number, number>();
  for (const [size, found] of Map.groupBy(samples, (sample) => sample.size)) {
    if (found.length > 1) pitches.set(size, lowerMedian(found.map(({ pitch }) => pitch)) ?? DEFAULT_PITCH);
  }
  return pitches;
}

/** Where lines start and how much room they leave, in the direction of writing. */
interface Measure {
  start(line: Rect): number;
  room(line: Rect): number;
}

/** A quotation or the text beside a picture has a margin of its own, which several of its lines reach. */
function measureOf(lines: Line[], column: Rect, { rightToLeft }: Typesetting): Measure {
  const start = (rect: Rect): number => (rightToLeft ? -rect.x1 : rect.x0);
  const end = (rect: Rect): number => (rightToLeft ? -rect.x0 : rect.x1);
  const furthest = lines.reduce((most, line) => Math.max(most, end(line)), -Infinity);
  const wrapped = lines.filter(
    (line, index) => furthest - end(line) < 3 * line.size && index + 1 < lines.length && !endsSentence(line.text),
  );
  const hasOwnMargin = wrapped.filter((line) => widthOf(line) > 0.4 * widthOf(column)).length >= 2;
  const margin = hasOwnMargin ? furthest : end(column);
  return { start, room: (line) => margin - end(line) };
}

function continues(group: Line[], above: Line, line: Line, measure: Measure, setting: Typesetting): boolean {
  const { size, text } = line;
  const isClosed = endsSentence(above.text);
  const indent = (measure.start(line) - measure.start(above)) / size;
  const isCentred = Math.abs(centreX(line) - centreX(above)) < 0.5 * size && Math.abs(indent) > MIN_INDENT;
  const room = measure.room(above) * (isCentred ? 2 : 1) - firstWordWidth(line);
  const isFull = room < (isClosed ? 1 : 2) * RAGGED_SLACK * size;
  const first = group[0] ?? above;
  const isItem = BULLET.test(first.text) || ENUMERATOR.test(first.text);

  if (endsWithLeader(above.text) || endsWithPageNumber(above)) return false;
  if (above === first && above.text.replace(FIGURE_LABEL, "").length < 2 && above.text.length > 1) return true;
  if (BULLET.test(text)) return /^[-–—]/.test(text) && isFull && !isClosed && !isItem;
  if (ENUMERATOR.test(text) || SECTION_NUMBER.test(text) || FIGURE_LABEL.test(text)) {
    const isNextItem = isItem && measure.start(line) < measure.start(first) + MIN_INDENT * size && group.length > 1;
    const isSibling = isItem && group.length === 1 && Math.abs(indent) < MIN_INDENT;
    if (isClosed || !isFull || isNextItem || isSibling || /; (?:and|or)$/.test(above.text)) return false;
  }
  const runsOn = !isClosed && (startsInLowerCase(text) || endsMidPhrase(above.text));
  if (changesStyle(above, line, isFull && !isClosed) && !(runsOn && isFull)) return false;
  if (runsOn && (isFull || widthOf(above) > 0.5 * widthOf(line))) return true;
  if (size > DISPLAY_RATIO * setting.em && !isClosed) return isFull || widthOf(above) > 0.6 * widthOf(line);
  if (!isFull) return false;
  if (isCentred || Math.abs(indent) < MIN_INDENT) return true;
  // The second line stands left of an indented first line, or right of a hanging one.
  if (group.length === 1) return indent < 0 ? !(isItem && isClosed) : isItem || !isClosed;
  return !isClosed && (indent < 0 || UNSPACED.test(text.charAt(0)));
}

function firstWordWidth(line: Line): number {
  if (UNSPACED.test(line.text.charAt(0))) return 0;
  const space = line.text.indexOf(" ");
  return 0.55 * line.size * (space < 0 ? line.text.length : space);
}

/** A number far to the right of its entry. */
function endsWithPageNumber({ runs, size }: Line): boolean {
  const [before, last] = runs.slice(-2);
  return before !== undefined && last !== undefined && last.x0 - before.x1 > 2 * size && /^[\divx]+$/.test(last.text);
}

/** Whether one of the lines is set wholly in a style that the other does not carry on. Within a sentence only weight counts. */
function changesStyle(above: Line, line: Line, isMidSentence: boolean): boolean {
  const wordsOf = ({ runs }: Line): TextRun[] => runs.filter((run) => /\p{L}/u.test(run.text));
  const [upper, lower] = [wordsOf(above), wordsOf(line)];
  const [last, first] = [upper.at(-1), lower[0]];
  if (!last || !first) return false;
  const differs = (key: "bold" | "italic" | "color"): boolean =>
    last[key] !== first[key] &&
    upper.every((run) => run[key] === last[key]) &&
    (last[key] === true || lower.every((run) => run[key] === first[key]));
  const opensBold = first.bold && !last.bold && !isMidSentence;
  return differs("bold") || opensBold || (!isMidSentence && (differs("italic") || differs("color")));
}
