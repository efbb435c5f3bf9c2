import { countOf } from "../collections.ts";
import { MOST_LINES_PER_AMOUNT } from "./columns.ts";
import { isChart, isDiagram, isRagged, isScattered } from "./drawing-look-alikes.ts";
import { type Evidence, FEW_COLUMNS } from "./evidence.ts";
import { hasAmounts } from "./phrases.ts";
import { flowsDown, isContents, isJustified, isList, isMathOrCode, isProse, isSideBySide } from "./text-look-alikes.ts";
import { isFigure } from "./wording.ts";

/** The more that vouches for a table, a header or the backing of rules and sums, the fewer rows it needs. */
const LEAST_ROWS = { headedAndBacked: 1, headedOrBacked: 2, bare: 3, twoColumnsOfWords: 4 };

function leastRows(hasHeader: boolean, isBacked: boolean, withNeither: number): number {
  if (hasHeader && isBacked) return LEAST_ROWS.headedAndBacked;
  return hasHeader || isBacked ? LEAST_ROWS.headedOrBacked : withNeither;
}

function isTooSlight({ rows, header, columns, isRuled, isNumeric, body, lines }: Evidence): boolean {
  const hasHeader = header.length >= 2;
  if (!isNumeric)
    return (
      rows.length < leastRows(hasHeader, isRuled, columns.length > 2 ? LEAST_ROWS.bare : LEAST_ROWS.twoColumnsOfWords)
    );
  const sums = countOf(body, ({ text }) => isFigure(text) && /[$€£¥]|\d,\d{3}/.test(text));
  // The last row of a statement may stand alone on its page.
  if (sums >= 2 && columns.length > 2 && rows.every((row) => row.slice(1).every(({ text }) => isFigure(text))))
    return false;
  // A number or two in the margin of a paragraph.
  if (!hasHeader && !isRuled && sums === 0 && countOf(lines, hasAmounts) < lines.length / MOST_LINES_PER_AMOUNT)
    return true;
  const isBacked = isRuled || sums > 0 || columns.length > FEW_COLUMNS;
  return rows.length < leastRows(hasHeader, isBacked, LEAST_ROWS.bare);
}

export const LOOK_ALIKES = [
  isTooSlight,
  isContents,
  isList,
  isProse,
  flowsDown,
  isJustified,
  isSideBySide,
  isMathOrCode,
  isRagged,
  isChart,
  isDiagram,
  isScattered,
];
