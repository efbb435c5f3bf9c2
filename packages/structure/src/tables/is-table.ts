import { countOf } from "../collections.ts";
import { type Draft, evidenceOf } from "./evidence.ts";
import {
  flowsDown,
  isChart,
  isContents,
  isDiagram,
  isJustified,
  isList,
  isMathOrCode,
  isProse,
  isRagged,
  isScattered,
  isSideBySide,
  isTooSlight,
} from "./look-alikes.ts";
import { isDrawnOn, type Sheet } from "./sheet.ts";
import { cellRows } from "./table-part.ts";

const LOOK_ALIKES = [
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

export function isTable(draft: Draft, sheet: Sheet): boolean {
  if (draft.columns.length < 2) return false;
  const evidence = evidenceOf(draft, sheet);
  return !LOOK_ALIKES.some((resembles) => resembles(evidence));
}

/** Rules of one length under a header vouch for a table. Only what is plainly something else is turned down. */
export function isTableInFrame(draft: Draft, sheet: Sheet): boolean {
  const evidence = evidenceOf(draft, sheet);
  const isHeaded = countOf(draft.header, ({ text }) => /\p{L}{2}/u.test(text)) >= 2;
  const hasWords = draft.body.some(({ text }) => /\p{L}{4}|\p{Lo}/u.test(text));
  const lookAlikes = [isContents, isJustified, isChart, isDiagram, ...(isHeaded ? [] : [isMathOrCode, isScattered])];
  return (
    (isHeaded || hasWords) &&
    evidence.rows.length >= Math.max(2, 0.25 * cellRows(draft.body).length) &&
    !isDrawnOn(sheet, evidence.area) &&
    !lookAlikes.some((resembles) => resembles(evidence))
  );
}
