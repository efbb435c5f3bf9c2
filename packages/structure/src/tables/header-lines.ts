import { unionOf, widthOf } from "@deepread/core";
import { neighbours, shareOf } from "../collections.ts";
import { hasAmounts, type PhraseLine } from "./phrases.ts";
import { lengthWithin, passes, strokesBetween } from "./rulings.ts";
import type { Sheet } from "./sheet.ts";
import { isUnits } from "./wording.ts";

const MOST_HEADER_LINES = 12;
/** Without amounts below to show where the body begins, a rule further down parts rows, not header and body. */
const MOST_TEXT_HEADER_LINES = 5;
/** With amounts in fewer of its lines, a table is one of words. */
const LEAST_AMOUNT_SHARE = 0.3;
/** Share of the width: shorter rules underline a label over some of the columns, within the header. */
const ACROSS_SHARE = 0.7;

/** How many lines stand above the first rule or change of shading across the whole table; 0 if there is none. */
function linesAboveEdge(top: PhraseLine[], sheet: Sheet): number {
  const table = unionOf(top);
  const firstRow = Math.max(
    0,
    top.findIndex((line) => line.phrases.length > 1),
  );
  const isEdge = ([above, below]: [PhraseLine, PhraseLine]): boolean =>
    [sheet.horizontal, sheet.shadeEdges].some((strokes) => {
      const between = strokesBetween(strokes, above.middle, below.middle);
      return (
        between.some((stroke) => passes(stroke, table.x0 + above.size)) &&
        between.reduce((sum, stroke) => sum + lengthWithin(stroke, table.x0, table.x1), 0) >
          ACROSS_SHARE * widthOf(table)
      );
    });
  return neighbours(top).findIndex((pair, index) => index >= firstRow && isEdge(pair)) + 1;
}

const isBold = (line: PhraseLine): boolean => line.phrases.every((phrase) => phrase.bold);

/** In ems: a line that begins further in than this has no row's label. */
const UNLABELLED_INDENT = 2;
/** In ems: the label of a group of rows begins near the left edge, or ends well before the figures. */
const SECTION_LABEL = { indent: 3, clearance: 5 };

/** How many of the lines label the columns. */
export function headerLineCount(lines: PhraseLine[], sheet: Sheet): number {
  const top = lines.slice(0, MOST_HEADER_LINES + 1);
  const left = unionOf(lines).x0;
  const edge = linesAboveEdge(top, sheet);
  const firstAmounts = top.findIndex(hasAmounts);
  const isOfWords =
    shareOf(lines.slice(Math.max(firstAmounts, 0)), hasAmounts) < LEAST_AMOUNT_SHARE && edge > 0 && edge < firstAmounts;
  if (firstAmounts < 0 || (isOfWords && edge <= MOST_TEXT_HEADER_LINES)) {
    if (edge > 0 && edge <= MOST_TEXT_HEADER_LINES) return edge;
    const firstPlain = top.findIndex((line) => !isBold(line));
    const firstRow = top.findIndex((line) => line.phrases.length > 1);
    return firstPlain > firstRow && firstPlain <= MOST_TEXT_HEADER_LINES ? firstPlain : 0;
  }
  // Small numbers may label columns too: percentiles, or changes of rate.
  const scale = top.slice(firstAmounts, edge);
  const isScale = (line: PhraseLine): boolean =>
    (isBold(line) || line.x0 > left + UNLABELLED_INDENT * line.size) &&
    !line.phrases.some(({ text, amount }) => amount && /[$€£¥,(]/.test(text));
  if (scale.length === 1 && edge < lines.length - 1 && scale.every(isScale)) return edge;

  const figuresStart = top[firstAmounts]?.phrases.find((phrase) => phrase.amount)?.x0 ?? 0;
  const isSectionLabel = (line: PhraseLine): boolean =>
    line.phrases.length === 1 &&
    (line.x0 < left + SECTION_LABEL.indent * line.size ||
      line.x1 < figuresStart - SECTION_LABEL.clearance * line.size) &&
    !isUnits(line.phrases[0].text);
  const end = top.slice(0, firstAmounts).findLastIndex((line) => !isSectionLabel(line)) + 1;
  const bold = top.findIndex((line) => !isBold(line));
  const marked = edge > 0 ? edge : bold;
  const isRowOfWords = (line: PhraseLine): boolean =>
    line.phrases.length > 1 &&
    !line.phrases[1]?.bold &&
    (line.x0 < left + line.size || (bold === edge && line.x0 < (top[0]?.phrases[0].x1 ?? 0)));
  return marked > 0 && top.slice(marked, end).filter(isRowOfWords).length > 1 ? marked : end;
}
