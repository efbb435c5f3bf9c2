import { unionOf, widthOf } from "@deepread/core";
import { countOf, median, neighbours, shareOf } from "../collections.ts";
import { startsInLowerCase } from "../text.ts";
import { pitch } from "./candidates.ts";
import { reachOf } from "./columns.ts";
import { type Evidence, FEW_COLUMNS } from "./evidence.ts";
import type { Phrase, PhraseLine } from "./phrases.ts";
import { cellRows } from "./table-part.ts";
import { isBullet, isFigure, isMarker } from "./wording.ts";

const INDEX_ENTRY = /[\p{L})\d], \d{1,3}$|^\p{Ll}.* \d{2,3}$/u;
const PAGE_NUMBER = /^(?:[A-Z]-)?(\d{1,4})$|^[ivx]+$/;
/** Share of the phrases: an index has letters and cross-references between its entries. */
const INDEX_SHARE = 0.6;
/** Share of the lines: in contents, chapters and wrapped titles often go without dots. */
const LEADER_SHARE = 0.3;
/** Shares of the rows that end in a page number, have words before it, and do not go back: appendices may differ. */
const CONTENTS_SHARE = { paged: 0.6, titled: 0.7, ascending: 0.8 };
/** An entry's number, title and page fall into no more columns than this. */
const MOST_CONTENTS_COLUMNS = 5;

/** Titles with page numbers that never go down, or an index. */
export function isContents({ header, lines, columns, phrases }: Evidence): boolean {
  if (shareOf(phrases, ({ text }) => INDEX_ENTRY.test(text)) > INDEX_SHARE && header.length < 2) return true;
  const hasSums = phrases.some(({ amount, text }) => amount && /[$€£¥%,]/.test(text));
  if (shareOf(lines, (line) => line.hasLeader) > LEADER_SHARE && !hasSums && header.length < 2) return true;
  const rows = lines.filter((line) => line.phrases.length > 1).map((line) => line.phrases.map(({ text }) => text));
  const pages = rows.flatMap(
    (row) =>
      PAGE_NUMBER.exec(row.at(-1) ?? "")
        ?.slice(1)
        .map((digits) => Number(digits ?? 0)) ?? [],
  );
  if (pages.length < CONTENTS_SHARE.paged * rows.length || columns.length > MOST_CONTENTS_COLUMNS) return false;
  if (shareOf(rows, (row) => /\p{L}/u.test(row.at(-2) ?? "")) < CONTENTS_SHARE.titled) return false;
  const lastLabel = header.find((cell) => cell.right === columns.length - 1)?.text;
  if (lastLabel && /\b(?:page|seite)s?\b|页|^[ivx\s]+$/i.test(lastLabel)) return true;
  if (lastLabel && header.length >= 2 && !lines.some((line) => line.hasLeader)) return false;
  return shareOf(neighbours(pages), ([a, b]) => b >= a) >= CONTENTS_SHARE.ascending;
}

/** Share of the rows: most of a list's are a marker and its text, and nothing else. */
const ITEM_SHARE = 0.6;

/** Numbered items, footnotes, references or headings, with their text. */
export function isList({ rows, header, isRuled, isNumeric, columns }: Evidence): boolean {
  if (header.length >= 2 && header[0]?.text.match(/\p{L}|#/u) && (isRuled || columns.length > 2)) return false;
  if (isNumeric) return false;
  const isNumbering = (text: string): boolean =>
    isMarker(text) || /^(?:\[.{1,12}\]|[A-Z]?[\d.]{1,10}:?|\W{1,2}|\w)$/.test(text);
  return (
    shareOf(rows, ([first]) => first && isNumbering(first.text)) > ITEM_SHARE &&
    shareOf(rows, (row) => row.length === 2) > ITEM_SHARE
  );
}

/** In characters, over a column of words. */
const LONGEST_LABEL = 60;
/** In ems: a wider phrase is more likely a line of text than a cell. */
const TEXT_LINE_WIDTH = 9;
/** Share of the phrases that may cross a gutter, as lines of prose do. Rules or figures excuse more. */
const MOST_SPANNING = { backed: 0.35, bare: 0.15 };
/** Share of a column's lines that begin in mid-sentence; cells mostly begin with a capital. */
const MID_SENTENCE_SHARE = 0.25;
/** Share of the width: a first column of two that takes about half is a column of the page. */
const PAGE_COLUMN_SHARE = 0.42;

/** Columns of running text, or one column whose justified lines have wide gaps. */
export function isProse({ lines, phrases, columns, header, isRuled, isNumeric }: Evidence): boolean {
  const spanning = shareOf(phrases, (phrase) => reachOf(columns, phrase).left < reachOf(columns, phrase).right);
  if (spanning > (isRuled || isNumeric ? MOST_SPANNING.backed : MOST_SPANNING.bare)) return true;
  const labels = header.filter(
    ({ left, right, text }) => left === right && text.length < LONGEST_LABEL && !isBullet(text.charAt(0)),
  );
  if (isNumeric || (isRuled && labels.length >= 2)) return false;
  const byColumn = Map.groupBy(phrases, (phrase) => reachOf(columns, phrase).left);
  const isRunningText = (column: Phrase[]): boolean =>
    median(column.map((phrase) => widthOf(phrase) / phrase.size)) > TEXT_LINE_WIDTH &&
    (shareOf(column, ({ text }) => startsInLowerCase(text) || /^\W/.test(text)) > MID_SENTENCE_SHARE ||
      column.length < 0.5 * lines.length);
  return (
    isRunningText(byColumn.get(0) ?? []) ||
    (columns.length === 2 &&
      widthOf(unionOf(byColumn.get(0) ?? [])) > PAGE_COLUMN_SHARE * widthOf(unionOf(lines)) &&
      !isRuled &&
      header.length < 2)
  );
}

/** In characters: a cell this long that does not end its sentence was cut out of a paragraph. */
const LONG_CELL = 28;
/** A border or two may cross running text; more rules part rows. */
const MOST_RULES_IN_TEXT = 3;
/** Shares of a column's cells that are long, and that run on into the next: not all, since paragraphs end. */
const FLOW_SHARE = { long: 0.6, flowing: 0.45 };

/** Sentences run on from row to row. */
export function flowsDown({ body, header, lines, ruleCount, isNumeric, columns }: Evidence): boolean {
  const hasBoldHeader = header.length >= 2 && lines[0]?.phrases.every(({ bold }) => bold);
  if (ruleCount > MOST_RULES_IN_TEXT || (ruleCount > 0 && hasBoldHeader) || (isNumeric && columns.length > FEW_COLUMNS))
    return false;
  const byColumn = Map.groupBy([...header, ...body], (cell) => cell.left);
  return [...byColumn.values()].some((cells) => {
    const pairs = neighbours(cells).filter(([above]) => above.text.length > LONG_CELL);
    const flowing = countOf(
      pairs,
      ([above, below]) =>
        !/[.:;)\]]$/.test(above.text) && /^\p{Ll}+\s/u.test(below.text) && below.text.length > LONG_CELL,
    );
    return (
      flowing > 0 &&
      flowing >= FLOW_SHARE.flowing * (cells.length - 1) &&
      pairs.length >= FLOW_SHARE.long * (cells.length - 1)
    );
  });
}

/** In ems: how wide justifying stretches a space, and how little the spaces of one line differ. */
const STRETCHED_SPACE = { widest: 2.5, tolerance: 0.05 };
/** Fewer gaps may be alike by chance. */
const LEAST_EVEN_GAPS = 3;
/** Shares of a line's gaps, and of the lines, that are even: punctuation and formulas upset the rest. */
const EVEN_SHARE = { gaps: 0.7, lines: 0.55 };

/** Justified lines and spaced-out code have gaps as wide as a table's, but all alike. */
export function isJustified({ lines }: Evidence): boolean {
  const isEven = ({ phrases, size }: PhraseLine): boolean => {
    const gaps = neighbours(phrases).map(([a, b]) => b.x0 - a.x1);
    const usual = median(gaps);
    return (
      gaps.length >= LEAST_EVEN_GAPS &&
      usual < STRETCHED_SPACE.widest * size &&
      shareOf(gaps, (gap) => Math.abs(gap - usual) < STRETCHED_SPACE.tolerance * size) > EVEN_SHARE.gaps &&
      shareOf(phrases, ({ amount }) => amount) < 0.5
    );
  };
  return (
    shareOf(
      lines.filter(({ phrases }) => phrases.length > 2),
      isEven,
    ) > EVEN_SHARE.lines
  );
}

/** In ems: the parts of fractions and the limits of sums stand closer than lines do. */
const CROWDED_PITCH = 0.8;
/** Share of the lines that stand so close. In a table, only the odd cell centred beside a wrapped one does. */
const CROWDED_SHARE = { sideBySide: 0.25, math: 0.3 };

const crowdedShare = (lines: PhraseLine[]): number =>
  shareOf(neighbours(lines), ([a, b]) => pitch(a, b) < CROWDED_PITCH);

/** Without a header, fewer rows than this are no table if nearly all their phrases are as wide as lines of text. */
const TEXT_BLOCKS = { rows: 5, wideShare: 0.85 };

/** Blocks of text side by side, as on a slide or in a list of names: their lines are long, or do not stand level. */
export function isSideBySide({ lines, phrases, isRuled, isNumeric, header, rows }: Evidence): boolean {
  if (isRuled || isNumeric) return false;
  const isWide = (phrase: Phrase): boolean => widthOf(phrase) > TEXT_LINE_WIDTH * phrase.size;
  return (
    crowdedShare(lines) > CROWDED_SHARE.sideBySide ||
    (header.length < 2 && rows.length < TEXT_BLOCKS.rows && shareOf(phrases, isWide) > TEXT_BLOCKS.wideShare)
  );
}

const MATH_SIGN = /[=∑∏∫∈∀∃⇒⇔≤≥←≔∣∂{}\u{1d400}-\u{1d7ff}\ufffd\uf8e5-\uf8ff]|^[()[\]|,+·]+$/u;
/** Share of the lines with mathematics in them: a table has a symbol here and there. Crowded lines need fewer. */
const MATH_SHARE = { crowded: 0.25, spaced: 0.4 };
/** Share of the phrases in a typewriter font: a table may set one column so, a listing nearly all. */
const CODE_SHARE = 0.7;
/** A deeper header is the top of a formula or a listing. */
const MOST_HEADER_ROWS = 3;

export function isMathOrCode({ phrases, lines, isRuled, header, isNumeric }: Evidence): boolean {
  const isCrowded = crowdedShare(lines) > CROWDED_SHARE.math;
  const isMath = ({ text, pieces }: Phrase): boolean =>
    !isFigure(text) &&
    (MATH_SIGN.test(text) || pieces.some(({ run }) => /^(?:CM|LM)(?:MI|SY|EX)|math/i.test(run.font)));
  const mathShare = shareOf(lines, (line) => line.phrases.some(isMath));
  if (isCrowded && mathShare > MATH_SHARE.crowded) return true;
  const isHeaded = header.filter(({ text }) => /\p{L}{2}/u.test(text) && !MATH_SIGN.test(text)).length >= 2;
  if (isHeaded && (isRuled || isNumeric) && cellRows(header).length <= MOST_HEADER_ROWS) return false;
  const isCode = ({ pieces }: Phrase): boolean =>
    /mono|courier|consol|menlo|tt\d|code/i.test(pieces[0]?.run.font ?? "");
  return mathShare > MATH_SHARE.spaced || (!isNumeric && shareOf(phrases, isCode) > CODE_SHARE);
}
