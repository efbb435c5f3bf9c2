import { countOf } from "../collections.ts";
import { isChart, isDiagram, isScattered } from "./drawing-look-alikes.ts";
import { type Draft, evidenceOf } from "./evidence.ts";
import { LOOK_ALIKES } from "./look-alikes.ts";
import { isDrawnOn, type Sheet } from "./sheet.ts";
import { cellRows } from "./table-part.ts";
import { isContents, isJustified, isMathOrCode } from "./text-look-alikes.ts";

export function isTable(draft: Draft, sheet: Sheet): boolean {
  if (draft.columns.length < 2) return false;
  const evidence = evidenceOf(draft, sheet);
  return !LOOK_ALIKES.some((resembles) => resembles(evidence));
}

/** Share of the rows that have several cells: with fewer, the rules part paragraphs or the items of a list. */
const LEAST_ROW_SHARE = 0.25;

/** Rules of one length under a header vouch for a table. Only what is plainly something else is turned down. */
export function isTableInFrame(draft: Draft, sheet: Sheet): boolean {
  const evidence = evidenceOf(draft, sheet);
  const isHeaded = countOf(draft.header, ({ text }) => /\p{L}{2}/u.test(text)) >= 2;
  const hasWords = draft.body.some(({ text }) => /\p{L}{4}|\p{Lo}/u.test(text));
  const lookAlikes = [isContents, isJustified, isChart, isDiagram, ...(isHeaded ? [] : [isMathOrCode, isScattered])];
  return (
    (isHeaded || hasWords) &&
    evidence.rows.length >= Math.max(2, LEAST_ROW_SHARE * cellRows(draft.body).length) &&
    !isDrawnOn(sheet, evidence.area) &&
    !lookAlikes.some((resembles) => resembles(evidence))
  );
}
