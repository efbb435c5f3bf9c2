import { type Rect, type TextRun, unionOf } from "@deepread/core";
import { asSuperscript } from "../text.ts";
import { groupIntoLines, isMarkOn, middleOf } from "./lines.ts";
import { passes, strokesBetween } from "./rulings.ts";
import type { Sheet } from "./sheet.ts";
import { isAmount, isBullet, isCurrencySign, isFigure, isFigureEnding, isMarker, tightened } from "./wording.ts";

/** Words that stand together on a line: at most one line of one cell. */
export interface Phrase extends Rect {
  text: string;
  size: number;
  bold: boolean;

  amount: boolean;
  pieces: Piece[];
}

/** A run, or a part of one that holds several figures or a dot leader. */
export interface Piece extends Rect {
  text: string;
  run: TextRun;
}

export interface PhraseLine extends Rect {
  /** Height of the middle of its letters. */
  middle: number;
  size: number;
  /** Left to right; never empty. */
  phrases: [Phrase, ...Phrase[]];
  runs: TextRun[];
  hasLeader: boolean;
}

// All in ems.

/** Wider than a word space, even in most justified text. */
const CELL_GAP = 0.7;
/** OCR boxes hug the ink, which widens every gap. */
const OCR_CELL_GAP = 1;
/** Two figures are never one phrase, unless they touch. */
const FIGURE_GAP = 0.2;
/** A percent sign may have a narrow column of its own. */
const FARTHEST_ENDING = 5;
const WORD_GAP = 0.14;
const DIGIT_WIDTH = 0.5;

/** TeX sets the digits, points and brackets of "53.8(0.5)" as separate runs. */
const MOST_PIECES_IN_FIGURE = 10;
/** A heading's title stands a tab from its number; "Q4" and the label across the table from it stand further apart. */
const FARTHEST_TITLE = 8;
/** Letters are up to so many times as wide as the average in a run that is mostly a leader's dots. */
const WIDER_THAN_DOTS = 1.5;
/** In points: a rule still parts two pieces whose boxes reach this far over it. */
const WALL_OVERLAP = 1;

const SECTION_NUMBER = /^[A-Z\d]\d?(?:\.\d{1,2})*\.?$/;
/** Typed for a rule, under a column of figures. */
const TYPED_RULE = /^[-=]{5,}$/;
const LEADER = /(?:[.·…_]\s?){4,}|…{2,}/;

/** Figures a space apart, unless the spaces part thousands or the items of a list. */
const holdsSeveralFigures = (text: string): boolean =>
  /^[\d$(—−][\d\s$(),.%—−]*$/.test(text) &&
  /[\d)%—] +[$(\d—−]/.test(text) &&
  !/[,.] /.test(text) &&
  (/\d,\d{3}/.test(text) || !/\d \d{3}\b/.test(text));

function piecesOf(run: TextRun): Piece[] {
  const text = run.text.trim();
  if (TYPED_RULE.test(text.replaceAll(" ", "")) && !/(?:^| )-{1,3}(?: |$)/.test(text)) return [];
  const piece = (part: string, x0: number, x1: number): Piece => ({ text: part, x0, x1, y0: run.y0, y1: run.y1, run });
  if (/\w [$€£¥]$/.test(text)) {
    const signStart = run.x1 - DIGIT_WIDTH * run.size;
    return [
      piece(text.slice(0, -2), run.x0, signStart - FIGURE_GAP * run.size),
      piece(text.slice(-1), signStart, run.x1),
    ];
  }
  const leader = LEADER.exec(text);
  if (leader) {
    const [before, after] = [text.slice(0, leader.index).trim(), text.slice(leader.index + leader[0].length).trim()];
    const widthOf = (part: string): number =>
      Math.min(part.length * DIGIT_WIDTH * run.size, (run.x1 - run.x0) * (part.length / text.length) * WIDER_THAN_DOTS);
    return [piece(before, run.x0, run.x0 + widthOf(before)), piece(after, run.x1 - widthOf(after), run.x1)].filter(
      (part) => part.text,
    );
  }
  if (!holdsSeveralFigures(text)) {
    return text ? [piece(text, run.x0, run.x1)] : [];
  }
  const letterWidth = (run.x1 - run.x0) / text.length;
  return [...text.matchAll(/\S+/g)].map(({ 0: word, index }) =>
    piece(word, run.x0 + index * letterWidth, run.x0 + (index + word.length) * letterWidth),
  );
}

export function phraseOf(pieces: Piece[]): Phrase {
  let text = "";
  let size = 0;
  let previous: Piece | undefined;
  for (const piece of pieces) {
    const apart = previous && piece.x0 - previous.x1 > WORD_GAP * Math.max(size, piece.run.size);
    const isSign = previous && (isCurrencySign(previous.text) || previous.text === "(" || /^[)%]/.test(piece.text));
    // On the line, a footnote's number would read as one more digit.
    if (previous && /[\d)%]$/.test(text) && isMarkOn(previous.run, piece.run) && /^\d/.test(piece.text))
      text += asSuperscript(piece.text);
    else text += apart && !isSign ? ` ${piece.text}` : piece.text;
    size = Math.max(size, piece.run.size);
    previous = piece;
  }
  const { y0, x1, y1, ...whole } = unionOf(pieces);
  // A currency sign is set so far left that it may overlap the figures of the column before.
  const [first, second] = pieces;
  const x0 = first && second && isCurrencySign(first.text) ? Math.min(first.x1, second.x0) : whole.x0;
  const bold = pieces[0]?.run.bold ?? false;
  text = tightened(text);
  return { x0, y0, x1, y1, text, size, bold, amount: isAmount(text), pieces };
}

function staysWith(group: Piece[], piece: Piece, next: Piece | undefined, sheet: Sheet): boolean {
  const previous = group.at(-1);
  if (!previous) return false;
  const gap = (piece.x0 - previous.x1) / Math.max(previous.run.size, piece.run.size);
  const walls = gap > 0 ? strokesBetween(sheet.vertical, previous.x1 - WALL_OVERLAP, piece.x0 + WALL_OVERLAP) : [];
  if (walls.some((wall) => passes(wall, middleOf(piece.run)))) return false;
  if (
    isMarkOn(previous.run, piece.run) &&
    !(next && /^\p{L}/u.test(next.text) && next.x0 - piece.x1 < piece.x0 - previous.x1)
  )
    return true;
  if (group.length === 1 && isBullet(previous.text)) return !isBullet(piece.text);
  if (isCurrencySign(previous.text) && /^[\d(.\-–—−]/.test(piece.text)) return true;
  if (isFigureEnding(piece.text) && /[\d)—–-]$/.test(previous.text)) return gap < FARTHEST_ENDING;
  if (/^\([a-z]\)$/.test(piece.text) && isAmount(previous.text)) return gap < FARTHEST_ENDING / 2;
  if (isCurrencySign(piece.text) && next && isFigure(next.text) && next.x0 - piece.x1 > piece.run.size) return false;
  if (gap > (sheet.fromOcr ? OCR_CELL_GAP : CELL_GAP)) return false;
  const opensFigure = isCurrencySign(piece.text)
    ? next !== undefined
    : isFigure(piece.text) && !/^\(\w\)$/.test(piece.text);
  const isApart = gap > FIGURE_GAP || piece.run === previous.run || isCurrencySign(piece.text);
  return !(opensFigure && isApart && group.length <= MOST_PIECES_IN_FIGURE && phraseOf(group).amount);
}

function phrasesOf(runs: TextRun[], sheet: Sheet): Phrase[] {
  const pieces = runs.flatMap(piecesOf);
  const groups: Piece[][] = [];
  pieces.forEach((piece, index) => {
    const group = groups.at(-1);
    if (group && staysWith(group, piece, pieces[index + 1], sheet)) group.push(piece);
    else groups.push([piece]);
  });
  const phrases = groups.map(phraseOf);
  const [first, second] = phrases;
  const isListItem =
    phrases.length === 2 &&
    first &&
    second &&
    !second.amount &&
    (isMarker(first.text) ||
      (second.bold && SECTION_NUMBER.test(first.text) && second.x0 - first.x1 < FARTHEST_TITLE * first.size));
  return isListItem ? [phraseOf(pieces)] : phrases;
}

/** Weighted so that a long row of footnote marks does not stand for its line. */
const inkOf = (run: TextRun): number => (run.x1 - run.x0) * run.size ** 3;

/** Runs as lines of phrases, top to bottom. A line of nothing but a leader is left out. */
export function phraseLines(runs: TextRun[], sheet: Sheet): PhraseLine[] {
  return groupIntoLines(runs).flatMap((line): PhraseLine[] => {
    const [first, ...others] = phrasesOf(line, sheet);
    if (!first) return [];
    const main = line.reduce((longest, run) => (inkOf(run) > inkOf(longest) ? run : longest));
    const { x0, y0, x1, y1 } = unionOf([first, ...others]);
    const hasLeader = line.some((run) => LEADER.test(run.text));
    return [
      { x0, y0, x1, y1, middle: middleOf(main), size: main.size, phrases: [first, ...others], runs: line, hasLeader },
    ];
  });
}

export const lineText = (line: PhraseLine): string => line.phrases.map((phrase) => phrase.text).join(" ");

/** Whether an amount stands beside the line's label, or alone. */
export const hasAmounts = ({ phrases }: PhraseLine): boolean =>
  phrases.some((phrase, index) => phrase.amount && (index > 0 || phrases.length === 1));

export const runsOf = (lines: PhraseLine[]): TextRun[] => lines.flatMap((line) => line.runs);
