import { centreX, widthOf } from "@deepread/core";
import { countOf, neighbours } from "../collections.ts";
import { type Column, type Reach, reachOf } from "./columns.ts";
import type { PlacedCell } from "./grid.ts";
import type { Phrase, PhraseLine } from "./phrases.ts";
import { OVERLAP_PITCH } from "./rows.ts";
import { lengthWithin, passes, type Stroke, strokesBetween } from "./rulings.ts";
import type { Sheet } from "./sheet.ts";
import { isUnits, joinWrapped } from "./wording.ts";

interface Label extends Reach {
  texts: string[];
  /** Its topmost phrase, and the middle of that phrase's line. */
  first: Phrase;
  top: number;
}

/** In ems: a rule under several columns is often drawn column by column, with gaps as wide as this. */
const GAP_IN_RULE = 1.2;
/** In points: the pieces of one rule lie this level, unlike the two lines of a double one. */
const SAME_LEVEL = 1;

/** The rule under this phrase alone: the pieces next to each other that it is best centred over. */
function underlineOf(phrase: Phrase, line: PhraseLine, below: number, sheet: Sheet): Stroke | undefined {
  const centre = centreX(phrase);
  // The next line may belong to other columns, and stand only a little lower.
  const strokes = strokesBetween(sheet.horizontal, line.middle, Math.max(below, line.middle + line.size));
  const gap = GAP_IN_RULE * phrase.size;
  const own = strokes.find(({ from, to }) => from - gap / 2 <= centre && centre <= to + gap / 2);
  const isFree = (stroke: Stroke): boolean =>
    line.phrases.every((other) => other === phrase || !passes(stroke, centreX(other)));
  if (!own || !isFree(own)) return undefined;
  const pieces = strokes
    .filter((stroke) => Math.abs(stroke.at - own.at) < SAME_LEVEL && isFree(stroke))
    .sort((a, b) => a.from - b.from);
  const offset = ({ from, to }: Stroke): number => Math.abs((from + to) / 2 - centre);
  let [best, rule] = [own, own];
  let [left, right] = [pieces.indexOf(own) - 1, pieces.indexOf(own) + 1];
  for (;;) {
    const [before, after] = [pieces[left], pieces[right]];
    const leftwards = before && rule.from - before.to < gap ? { ...rule, from: before.from } : undefined;
    const rightwards = after && after.from - rule.to < gap ? { ...rule, to: after.to } : undefined;
    if (leftwards && (!rightwards || offset(leftwards) < offset(rightwards))) [rule, left] = [leftwards, left - 1];
    else if (rightwards) [rule, right] = [rightwards, right + 1];
    else return best;
    if (offset(rule) < phrase.size) best = rule;
  }
}

function underlinedReach(
  phrase: Phrase,
  line: PhraseLine,
  below: number,
  columns: Column[],
  sheet: Sheet,
): Reach | undefined {
  const rule = underlineOf(phrase, line, below, sheet);
  if (!rule) return undefined;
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

/** In ems: the lines of one label follow each other closely, and share their middle or an edge. */
const STACKED = { pitch: 1.5, offset: 0.4 };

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
    // A one-line label that is centred between its neighbours' two lines stands beside them, not over them.
    const level = lower.filter(({ top }) => top - line.middle < OVERLAP_PITCH * line.size);
    const before = Math.max(taken, ...level.filter(({ right }) => right < reach.left).map(({ right }) => right));
    const after = Math.min(
      own[index + 1]?.left ?? columns.length,
      ...level.filter(({ left }) => left > reach.right).map(({ left }) => left),
    );
    const free = { left: Math.min(reach.left, before + 1), right: Math.max(reach.right, Math.min(half, after - 1)) };
    const isStacked =
      under &&
      countOf(own, (other) => other.left <= under.right && other.right >= under.left) === 1 &&
      under.top - line.middle < STACKED.pitch * line.size &&
      Math.min(
        Math.abs(centreX(under.first) - centreX(phrase)),
        Math.abs(under.first.x1 - phrase.x1),
        Math.abs(under.first.x0 - phrase.x0),
      ) <
        STACKED.offset * phrase.size;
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

/** A column without a label, such as the percentage beside a change, falls under the neighbour that leans towards it. */
function coverBareColumns(labels: Label[], columns: Column[]): void {
  columns.forEach((column, index) => {
    if (index === 0 || labels.some(({ left, right }) => left <= index && index <= right)) return;
    const leaning = labels.filter(({ left, right, first }) =>
      right === index - 1
        ? left > 0 &&
          centreX(first) > centreX({ x0: columns[left]?.x0 ?? 0, x1: columns[right]?.x1 ?? 0 }) + first.size &&
          first.x1 > (columns[right]?.x1 ?? 0)
        : left === index + 1 && first.x0 < column.x1 + first.size,
    );
    const side = leaning[0]?.right === index - 1 ? "right" : "left";
    for (const label of leaning) if (Math.abs(label[side] - index) === 1) label[side] = index;
  });
}

/** Labels set only a space apart come as one phrase. In the header's last line it is cut, if it has a word for each column. */
function wordsByColumn(phrase: Phrase, columns: Column[]): Phrase[] {
  const { left, right } = reachOf(columns, phrase);
  const letterWidth = widthOf(phrase) / phrase.text.length;
  const words = [...phrase.text.matchAll(/(?:[#%] )?\S+/g)].map(({ 0: text, index }) => {
    const x0 = phrase.x0 + index * letterWidth;
    return { ...phrase, text, x0: x0 + letterWidth, x1: x0 + (text.length - 1) * letterWidth };
  });
  const fits =
    words.length === right - left + 1 &&
    words.every(
      (word, index) => reachOf(columns, word).left === left + index && reachOf(columns, word).right === left + index,
    ) &&
    neighbours(words).every(([a, b]) => /^\d/.test(a.text) === /^\d/.test(b.text));
  return left < right && fits && !isUnits(phrase.text) ? words : [phrase];
}

/** The header's cells: the lines over the same columns are one label, and a label over several others is a row above them. */
export function headerCells(lines: PhraseLine[], bodyTop: number, columns: Column[], sheet: Sheet): PlacedCell[] {
  const labels: Label[] = [];
  let below = bodyTop;
  for (const printed of lines.toReversed()) {
    const [first, ...others] = labels.some(({ right }) => right > 0 && right < columns.length - 1)
      ? printed.phrases
      : printed.phrases.flatMap((phrase) => wordsByColumn(phrase, columns));
    const line: PhraseLine = first ? { ...printed, phrases: [first, ...others] } : printed;
    const reaches = reachesOf(line, below, labels, columns, sheet);
    line.phrases.forEach((phrase, index) => {
      const { left, right } = reaches[index] ?? { left: 0, right: 0 };
      const under = labels.findLast((label) => label.left <= right && label.right >= left);
      const sharers = under ? countOf(reaches, (other) => other.left <= under.right && other.right >= under.left) : 0;
      if (
        under &&
        under.left <= left &&
        under.right >= right &&
        (sharers === 1 || under.left === under.right || under.top === line.middle)
      ) {
        if (under.top === line.middle) under.texts[0] += ` ${phrase.text}`;
        else under.texts.unshift(phrase.text);
        Object.assign(under, { top: line.middle, first: phrase });
      } else labels.push({ left, right, texts: [phrase.text], top: line.middle, first: phrase });
    });
    below = line.middle;
  }
  coverBareColumns(labels, columns);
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
