import { centreX, heightOf, unionOf, widthOf } from "@deepread/core";
import { countOf, median, neighbours, shareOf } from "../collections.ts";
import { startsInLowerCase } from "../text.ts";
import { pitch } from "./candidates.ts";
import { hasAxis } from "./charts.ts";
import { reachOf } from "./columns.ts";
import type { Evidence } from "./evidence.ts";
import { hasAmounts, type Phrase, type PhraseLine } from "./phrases.ts";
import { strokesBetween } from "./rulings.ts";
import { isChartArea, isDrawnOn } from "./sheet.ts";
import { cellRows } from "./table-part.ts";
import { isBullet, isFigure, isMarker } from "./wording.ts";

export function isTooSlight({ rows, header, columns, isRuled, isNumeric, body, lines }: Evidence): boolean {
  const hasHeader = header.length >= 2;
  if (!isNumeric)
    return rows.length < (hasHeader && isRuled ? 1 : hasHeader || isRuled ? 2 : columns.length > 2 ? 3 : 4);
  const sums = countOf(body, ({ text }) => isFigure(text) && /[$€£¥]|\d,\d{3}/.test(text));
  // The last row of a statement may stand alone on its page.
  if (sums >= 2 && columns.length > 2 && rows.every((row) => row.slice(1).every(({ text }) => isFigure(text))))
    return false;
  // A number or two in the margin of a paragraph.
  if (!hasHeader && !isRuled && sums === 0 && countOf(lines, hasAmounts) < lines.length / 3) return true;
  const isBacked = isRuled || sums > 0 || columns.length > 3;
  return rows.length < (hasHeader && isBacked ? 1 : hasHeader || isBacked ? 2 : 3);
}

const INDEX_ENTRY = /[\p{L})\d], \d{1,3}$|^\p{Ll}.* \d{2,3}$/u;
const PAGE_NUMBER = /^(?:[A-Z]-)?(\d{1,4})$|^[ivx]+$/;

/** Titles with page numbers that never go down, or an index. */
export function isContents({ header, lines, columns, phrases }: Evidence): boolean {
  if (shareOf(phrases, ({ text }) => INDEX_ENTRY.test(text)) > 0.6 && header.length < 2) return true;
  const hasSums = phrases.some(({ amount, text }) => amount && /[$€£¥%,]/.test(text));
  if (shareOf(lines, (line) => line.hasLeader) > 0.3 && !hasSums && header.length < 2) return true;
  const rows = lines.filter((line) => line.phrases.length > 1).map((line) => line.phrases.map(({ text }) => text));
  const pages = rows.flatMap(
    (row) =>
      PAGE_NUMBER.exec(row.at(-1) ?? "")
        ?.slice(1)
        .map((digits) => Number(digits ?? 0)) ?? [],
  );
  if (pages.length < 0.6 * rows.length || columns.length > 5) return false;
  if (shareOf(rows, (row) => /\p{L}/u.test(row.at(-2) ?? "")) < 0.7) return false;
  const lastLabel = header.find((cell) => cell.right === columns.length - 1)?.text;
  if (lastLabel && /\b(?:page|seite)s?\b|页|^[ivx\s]+$/i.test(lastLabel)) return true;
  if (lastLabel && header.length >= 2 && !lines.some((line) => line.hasLeader)) return false;
  return shareOf(neighbours(pages), ([a, b]) => b >= a) >= 0.8;
}

/** Numbered items, footnotes, references or headings, with their text. */
export function isList({ rows, header, isRuled, isNumeric, columns }: Evidence): boolean {
  if (header.length >= 2 && header[0]?.text.match(/\p{L}|#/u) && (isRuled || columns.length > 2)) return false;
  if (isNumeric) return false;
  const isNumbering = (text: string): boolean =>
    isMarker(text) || /^(?:\[.{1,12}\]|[A-Z]?[\d.]{1,10}:?|\W{1,2}|\w)$/.test(text);
  return (
    shareOf(rows, ([first]) => first && isNumbering(first.text)) > 0.6 && shareOf(rows, (row) => row.length === 2) > 0.6
  );
}

/** In characters, over a column of words. */
const LONGEST_LABEL = 60;

/** Columns of running text, or one column whose justified lines have wide gaps. */
export function isProse({ lines, phrases, columns, header, isRuled, isNumeric }: Evidence): boolean {
  const spanning = shareOf(phrases, (phrase) => reachOf(columns, phrase).left < reachOf(columns, phrase).right);
  if (spanning > (isRuled || isNumeric ? 0.35 : 0.15)) return true;
  const labels = header.filter(
    ({ left, right, text }) => left === right && text.length < LONGEST_LABEL && !isBullet(text.charAt(0)),
  );
  if (isNumeric || (isRuled && labels.length >= 2)) return false;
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

/** In characters: a cell this long that does not end its sentence was cut out of a paragraph. */
const LONG_CELL = 28;

/** Sentences run on from row to row. */
export function flowsDown({ body, header, lines, ruleCount, isNumeric, columns }: Evidence): boolean {
  const hasBoldHeader = header.length >= 2 && lines[0]?.phrases.every(({ bold }) => bold);
  if (ruleCount > 3 || (ruleCount > 0 && hasBoldHeader) || (isNumeric && columns.length > 3)) return false;
  const byColumn = Map.groupBy([...header, ...body], (cell) => cell.left);
  return [...byColumn.values()].some((cells) => {
    const pairs = neighbours(cells).filter(([above]) => above.text.length > LONG_CELL);
    const flowing = countOf(
      pairs,
      ([above, below]) =>
        !/[.:;)\]]$/.test(above.text) && /^\p{Ll}+\s/u.test(below.text) && below.text.length > LONG_CELL,
    );
    return flowing > 0 && flowing >= 0.45 * (cells.length - 1) && pairs.length >= 0.6 * (cells.length - 1);
  });
}

/** Justified lines and spaced-out code have gaps as wide as a table's, but all alike. */
export function isJustified({ lines }: Evidence): boolean {
  const isEven = ({ phrases, size }: PhraseLine): boolean => {
    const gaps = neighbours(phrases).map(([a, b]) => b.x0 - a.x1);
    const usual = median(gaps);
    return (
      gaps.length >= 3 &&
      usual < 2.5 * size &&
      shareOf(gaps, (gap) => Math.abs(gap - usual) < 0.05 * size) > 0.7 &&
      shareOf(phrases, ({ amount }) => amount) < 0.5
    );
  };
  return (
    shareOf(
      lines.filter(({ phrases }) => phrases.length > 2),
      isEven,
    ) > 0.55
  );
}

/** Blocks of text side by side, as on a slide or in a list of names: their lines are long, or do not stand level. */
export function isSideBySide({ lines, phrases, isRuled, isNumeric, header, rows }: Evidence): boolean {
  if (isRuled || isNumeric) return false;
  const isWide = (phrase: Phrase): boolean => widthOf(phrase) > 9 * phrase.size;
  return crowdedShare(lines) > 0.25 || (header.length < 2 && rows.length < 5 && shareOf(phrases, isWide) > 0.85);
}

const MATH_SIGN = /[=∑∏∫∈∀∃⇒⇔≤≥←≔∣∂{}\u{1d400}-\u{1d7ff}\ufffd\uf8e5-\uf8ff]|^[()[\]|,+·]+$/u;
/** In ems: the parts of fractions and the limits of sums stand closer than lines do. */
const CROWDED_PITCH = 0.8;

const crowdedShare = (lines: PhraseLine[]): number =>
  shareOf(neighbours(lines), ([a, b]) => pitch(a, b) < CROWDED_PITCH);

export function isMathOrCode({ phrases, lines, isRuled, header, isNumeric }: Evidence): boolean {
  const isCrowded = crowdedShare(lines) > 0.3;
  const isMath = ({ text, pieces }: Phrase): boolean =>
    !isFigure(text) &&
    (MATH_SIGN.test(text) || pieces.some(({ run }) => /^(?:CM|LM)(?:MI|SY|EX)|math/i.test(run.font)));
  const mathShare = shareOf(lines, (line) => line.phrases.some(isMath));
  if (isCrowded && mathShare > 0.25) return true;
  const isHeaded = header.filter(({ text }) => /\p{L}{2}/u.test(text) && !MATH_SIGN.test(text)).length >= 2;
  if (isHeaded && (isRuled || isNumeric) && cellRows(header).length <= 3) return false;
  const isCode = ({ pieces }: Phrase): boolean =>
    /mono|courier|consol|menlo|tt\d|code/i.test(pieces[0]?.run.font ?? "");
  return mathShare > 0.4 || (!isNumeric && shareOf(phrases, isCode) > 0.7);
}

/** In ems: how far out of line a cell may be. Brackets, decimals and marks push figures about; OCR is unsure of all edges. */
const OUT_OF_LINE = { words: 0.2, figures: 1.2, ocr: 0.6 };

/** Gaps that happen to fall below each other, in justified text or a diagram: the words beside them share no edge. */
export function isRagged({ lines, header, columns, rows, sheet, isRuled }: Evidence): boolean {
  if (rows.length < 2)
    return header.length > 2 * columns.length || (!isRuled && lines.length > 3 && header.length > columns.length + 2);
  const byColumn = Map.groupBy(
    lines.flatMap((line) => line.phrases),
    (phrase) => reachOf(columns, phrase).left,
  );
  byColumn.delete(0);
  const inLine = new Set<Phrase>();
  for (const column of byColumn.values()) {
    for (const edgeOf of [({ x0 }: Phrase) => x0, ({ x1 }: Phrase) => x1, centreX]) {
      for (const [a, b] of neighbours(column.sort((a, b) => edgeOf(a) - edgeOf(b)))) {
        const slack = OUT_OF_LINE[a.amount && b.amount ? "figures" : sheet.fromOcr ? "ocr" : "words"];
        if (edgeOf(b) - edgeOf(a) < slack * a.size) inLine.add(a).add(b);
      }
    }
  }
  return inLine.size < (isRuled ? 0.4 : 0.55) * [...byColumn.values()].flat().length;
}

/** Labels that each have a box of their own. Rules that meet in a grid have been read before. */
export function isDiagram({ area, sheet, phrases, isNumeric }: Evidence): boolean {
  const sides = strokesBetween(sheet.vertical, area.x0, area.x1).filter(
    (side) => side.to > area.y0 && side.from < area.y1 && side.to - side.from < heightOf(area) * 0.7,
  );
  return !isNumeric && sides.length > 0.8 * phrases.length;
}

export function isChart({ lines, area, sheet, body, columns, header }: Evidence): boolean {
  const isComplete = header.length >= 2 && shareOf(cellRows(body), (row) => row.length === columns.length) > 0.9;
  return isChartArea(sheet, area) || (!isComplete && hasAxis(lines));
}

/** Labels of a chart or a diagram, or the names and addresses on a title page: they do not keep to columns. */
export function isScattered({
  body,
  rows,
  columns,
  area,
  sheet,
  isRuled,
  header,
  isNumeric,
  phrases,
}: Evidence): boolean {
  const rowCount = new Set(body.map((cell) => cell.top)).size;
  const filledShare = rows.flat().length / (rows.length * columns.length);
  if (isDrawnOn(sheet, area) && !(isRuled && filledShare > 0.8 && header.length >= 2)) return true;
  if (header.length < 2 && body.every(({ text }) => isFigure(text)) && !body.some(({ text }) => /[$€£¥]/.test(text)))
    return true;
  if (
    filledShare < (isRuled && header.length >= 2 ? 0.25 : 0.5) ||
    (rows.length < 0.4 * rowCount && header.length < 2 && !(isRuled && isNumeric))
  )
    return true;
  if (isRuled || isNumeric || (rows.length > 6 && filledShare > 0.85)) return false;
  const isFlush = (phrase: Phrase): boolean =>
    Math.abs(phrase.x0 - (columns[reachOf(columns, phrase).left]?.x0 ?? 0)) < phrase.size / 2;
  return shareOf(phrases, isFlush) < (header.length >= 2 ? 0.5 : 0.75);
}
