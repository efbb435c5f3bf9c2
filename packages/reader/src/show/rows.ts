import type { Paragraph } from "@deepread/core";
import { clip } from "./text.ts";

export interface Row {
  text: string;
  page?: number | undefined;
}

/** A paragraph in the units by which it is paged and excerpted. */
export interface Rows {
  /** A table's caption and header, which go with any part of it. */
  head: string[];
  rows: Row[];
}

/** A longer line is cut into several rows, so that even the smallest read can show one. */
const ROW_CHARACTERS = 600;
/** A longer header is read as rows, and not repeated. */
const HEAD_CHARACTERS = 1200;
const HEAD_LINE_CHARACTERS = 300;

export function rowsOf({ text, table }: Pick<Paragraph, "text" | "table">): Rows {
  const lines = text.split("\n");
  const captionLines = Math.max(0, lines.length - (table?.rows.length ?? lines.length));
  let headLines = captionLines + (table && table.header_rows < table.rows.length ? table.header_rows : 0);
  while (lines.slice(0, headLines).join("").length > HEAD_CHARACTERS) headLines--;
  const rows = lines.slice(headLines).flatMap((line, index) => {
    const page = table?.rows[headLines + index - captionLines]?.page;
    return piecesOf(line).map((piece) => ({ text: piece, page }));
  });
  return { head: lines.slice(0, headLines), rows };
}

function piecesOf(line: string): string[] {
  if (line.length <= ROW_CHARACTERS) return [line];
  const piece = new RegExp(`.{1,${ROW_CHARACTERS}}(?:$|(?<=[\\s。]))|.{1,${ROW_CHARACTERS}}`, "gsu");
  return line.match(piece) ?? [];
}

export function pagesOfRows(rows: Row[], otherwise: number[]): number[] {
  const pages = [...new Set(rows.flatMap(({ page }) => page ?? []))];
  return pages.length > 0 ? pages : otherwise;
}

/** A header, short enough to stand over a few rows. A label that spans every column is said once. */
export const briefHead = (head: string[]): string[] =>
  head.filter(Boolean).map((line) => {
    const [first, ...others] = line.split(" | ");
    return clip(
      others.length > 1 && new Set(others).size === 1 ? `${first} | ${others[0]}` : line,
      HEAD_LINE_CHARACTERS,
    );
  });

/** A row with one cell heads the rows below it. */
export const isLabel = ({ text }: Row): boolean => !text.includes(" | ");

/** Rows in the table's order. Those whose name recurs get the label that tells them apart. */
export function withLabels(rows: Row[], chosen: Row[]): Row[] {
  const nameOf = ({ text }: Row): string => text.split(" | ", 1)[0] ?? "";
  const byName = Map.groupBy(rows, nameOf);
  const labels = chosen
    .filter((row) => (byName.get(nameOf(row))?.length ?? 0) > 1)
    .flatMap((row) => rows.slice(0, rows.indexOf(row)).findLast(isLabel) ?? []);
  const kept = new Set([...chosen, ...labels]);
  return rows.filter((row) => kept.has(row));
}
