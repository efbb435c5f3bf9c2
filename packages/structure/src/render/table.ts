import type { Table, TableCell } from "@deepread/core";
import { escapeHtml, escapeInline, escapeLines, onOneLine } from "./escape.ts";

/** A pipe table where no cell spans, else HTML. */
export function renderTable(table: Table): string {
  const spans = table.rows.some(({ cells }) => cells.some((cell) => cell.col_span || cell.row_span));
  const grid = spans ? htmlTable(table) : pipeTable(table);
  if (!table.caption) return grid;
  const caption = escapeLines(table.caption);
  return table.caption_below ? `${grid}\n\n${caption}` : `${caption}\n\n${grid}`;
}

function pipeTable({ rows }: Table): string {
  const width = rows.reduce((widest, { cells }) => Math.max(widest, cells.length), 1);
  const line = (texts: string[]): string =>
    `| ${Array.from({ length: width }, (_, column) => texts[column] ?? "").join(" | ")} |`;
  const lines = rows.map(({ cells }) =>
    line(cells.map(({ text }) => escapeInline(onOneLine(text)).replaceAll("|", "\\|"))),
  );
  return lines.toSpliced(1, 0, line(Array(width).fill("---"))).join("\n");
}

function htmlTable({ rows, header_rows }: Table): string {
  const lines = rows.map(({ cells }, index) => {
    const tag = index < header_rows ? "th" : "td";
    return `<tr>${cells.map((cell) => htmlCell(cell, tag)).join("")}</tr>`;
  });
  return ["<table>", ...lines, "</table>"].join("\n");
}

function htmlCell({ text, col_span, row_span }: TableCell, tag: string): string {
  const spans = (col_span ? ` colspan="${col_span}"` : "") + (row_span ? ` rowspan="${row_span}"` : "");
  return `<${tag}${spans}>${escapeHtml(onOneLine(text))}</${tag}>`;
}
