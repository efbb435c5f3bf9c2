import { type Rect, unionOf } from "@deepread/core";
import { type Column, reachOf } from "./columns.ts";
import type { PlacedCell } from "./grid.ts";
import { countOf, median, neighbours, shareOf, widthOf } from "./measures.ts";
import type { Phrase, PhraseLine } from "./phrases.ts";
import { lengthWithin, strokesBetween } from "./rulings.ts";
import { isDrawnOn, type Sheet } from "./sheet.ts";
import { isFigure, isMarker, startsInLowerCase } from "./wording.ts";

/** Aligned text read as a table, before it is known to be one. */
export interface Draft {
  lines: PhraseLine[];
  columns: Column[];
  header: PlacedCell[];
  body: PlacedCell[];
}

interface Evidence extends Draft {
  area: Rect;
  phrases: Phrase[];
  /** The body's rows that have two cells or more. */
  rows: PlacedCell[][];
  /** Rules or shading run across it. */
  isRuled: boolean;
  /** Figures fill a column after the first. */
  isNumeric: boolean;
  sheet: Sheet;
}

function isTooSlight({ rows, header, columns, isRuled, isNumeric, body }: Evidence): boolean {
  const hasHeader = header.length >= 2;
  if (isNumeric) {
    const hasMoney = body.some(({ text }) => /[$€£¥]/.test(text));
    return (
      rows.length <
      (hasHeader && (isRuled || hasMoney || columns.length > 3)
        ? 1
        : hasHeader || isRuled || hasMoney || columns.length > 3
          ? 2
          : 3)
    );
  }
  return rows.length < (hasHeader && isRuled ? 1 : hasHeader || isRuled ? 2 : columns.length > 2 ? 3 : 4);
}

/** Titles with page numbers that never go down. */
function isContents({ rows, header, lines, columns }: Evidence): boolean {
  const pages = rows.flatMap(
    (row) =>
      /^(?:[A-Z]-)?(\d{1,4})$|^[ivx]+$/
        .exec(row.at(-1)?.text ?? "")
        ?.slice(1)
        .map((digits) => Number(digits ?? 0)) ?? [],
  );
  if (pages.length < 0.6 * rows.length || columns.length > 5) return false;
  const isTitled = (row: PlacedCell[]): boolean => /\p{L}/u.test(row.at(-2)?.text ?? "");
  if (shareOf(rows, isTitled) < 0.7) return false;
  const lastLabel = header.find((cell) => cell.right === columns.length - 1)?.text;
  if (lastLabel && /\b(?:page|seite)s?\b|页/i.test(lastLabel)) return true;
  if (lastLabel && header.length >= 2 && !lines.some((line) => line.hasLeader)) return false;
  return shareOf(neighbours(pages), ([a, b]) => b >= a) >= 0.8;
}

/** Numbered items, footnotes, references or headings, with their text. */
function isList({ rows, header, isRuled, isNumeric, columns }: Evidence): boolean {
  if (isNumeric || (header.length >= 2 && (isRuled || columns.length > 2))) return false;
  const isNumbering = (text: string): boolean =>
    isMarker(text) || /^(?:\[.{1,12}\]|[A-Z]?[\d.]{1,10}:?|\W{1,2}|\w)$/.test(text);
  return (
    shareOf(rows, ([first]) => first && isNumbering(first.text)) > 0.6 && shareOf(rows, (row) => row.length === 2) > 0.6
  );
}

/** Columns of running text, or one column whose justified lines have wide gaps. */
function isProse({ lines, phrases, columns, header, isRuled, isNumeric }: Evidence): boolean {
  const spanning = shareOf(phrases, (phrase) => reachOf(columns, phrase).left < reachOf(columns, phrase).right);
  if (spanning > (isRuled || isNumeric ? 0.35 : 0.15)) return true;
  if (isNumeric || (isRuled && header.length >= 2)) return false;
  const byColumn = Map.groupBy(phrases, (phrase) => reachOf(columns, phrase).left);
  const isRunningText = (column: Phrase[]): boolean =>
    median(column.map((phrase) => widthOf(phrase) / phrase.size)) > 9 &&
    (shareOf(column, ({ text }) => startsInLowerCase(text) || /^\W/.test(text)) > 0.25 ||
      column.length < 0.5 * lines.length);
  return (
    isRunningText(byColumn.get(0) ?? []) ||
    (columns.length === 2 &&
      widthOf(unionOf(byColumn.get(0) ?? [])) > 0.42 * widthOf(unionOf(lines)) &&
      !isRuled &&
      header.length < 2)
  );
}

function isMathOrCode({ phrases, lines, isRuled, header, isNumeric }: Evidence): boolean {
  if (isRuled && header.length >= 2) return false;
  const isMath = ({ text, pieces }: Phrase): boolean =>
    /[=∑∏∫∈∀∃⇒⇔≤≥{}\u{1d400}-\u{1d7ff}]/u.test(text) ||
    pieces.some(({ run }) => /^CM(?:MI|SY|EX)|math/i.test(run.font));
  if (shareOf(lines, (line) => line.phrases.some(isMath)) > 0.4 && !(isNumeric && header.length > 2)) return true;
  return (
    !isNumeric &&
    shareOf(phrases, ({ pieces }) => /mono|courier|consol|menlo|tt\d|code/i.test(pieces[0]?.run.font ?? "")) > 0.7
  );
}

/** Labels of a chart or a diagram, or the names and addresses on a title page: they do not keep to columns. */
function isScattered({ body, rows, columns, area, sheet, isRuled, header, isNumeric, phrases }: Evidence): boolean {
  const rowCount = new Set(body.map((cell) => cell.top)).size;
  const filledShare = rows.flat().length / (rows.length * columns.length);
  if (isDrawnOn(sheet, area) && !(isRuled && filledShare > 0.8 && header.length >= 2)) return true;
  if (header.length < 2 && body.every((cell) => isFigure(cell.text))) return true;
  if (filledShare < (isRuled && header.length >= 2 ? 0.25 : 0.5) || (rows.length < 0.4 * rowCount && header.length < 2))
    return true;
  if (isRuled || isNumeric) return false;
  const isFlush = (phrase: Phrase): boolean =>
    Math.abs(phrase.x0 - (columns[reachOf(columns, phrase).left]?.x0 ?? 0)) < phrase.size / 2;
  return shareOf(phrases, isFlush) < (header.length >= 2 ? 0.5 : 0.75);
}

const LOOK_ALIKES = [isTooSlight, isContents, isList, isProse, isMathOrCode, isScattered];

export function isTable(draft: Draft, sheet: Sheet): boolean {
  const { lines, body, columns } = draft;
  if (columns.length < 2) return false;
  const area = unionOf(lines);
  const em = lines[0]?.size ?? 0;
  const rows = [...Map.groupBy(body, (cell) => cell.top).values()]
    .filter((row) => row.length > 1)
    .map((row) => row.sort((a, b) => a.left - b.left));
  const edges = [sheet.horizontal, sheet.shadeEdges].flatMap((strokes) =>
    strokesBetween(strokes, area.y0 - em, area.y1 + em),
  );
  const ruledLength = edges.reduce((sum, edge) => sum + lengthWithin(edge, area.x0, area.x1), 0);
  const isNumeric =
    countOf(rows, (row) =>
      row.some((cell) => cell.left > 0 && isFigure(cell.text) && !/^\(\d{1,2}(?:\.\d+)?\)$/.test(cell.text)),
    ) >=
    0.5 * rows.length;
  const evidence = {
    ...draft,
    area,
    rows,
    sheet,
    isNumeric,
    isRuled: ruledLength > 1.5 * widthOf(area) || (draft.header.length >= 2 && ruledLength > 0.7 * widthOf(area)),
    phrases: lines.flatMap((line) => line.phrases),
  };
  return !LOOK_ALIKES.some((resembles) => resembles(evidence));
}
