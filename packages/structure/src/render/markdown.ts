import type { Paragraph, ParsedDocument, Section } from "@deepread/core";
import { escapeInline, escapeLines, onOneLine } from "./escape.ts";
import { renderTable } from "./table.ts";

export interface MarkdownOptions {
  /** Print running headers, footers and page numbers where they stand. */
  keepFurniture?: boolean;
}

/** Markdown has no seventh level. */
const DEEPEST_HEADING = 6;

export function renderMarkdown(document: ParsedDocument, { keepFurniture = false }: MarkdownOptions = {}): string {
  const furniture = Map.groupBy(keepFurniture ? document.furniture : [], (item) => `${item.sec_id}:${item.para_idx}`);
  const parts = document.sections.flatMap((section) => {
    const furnitureAt = (index: number): string[] =>
      (furniture.get(`${section.sec_id}:${index}`) ?? []).map(({ text }) => escapeLines(text));
    return [
      renderHeading(section),
      ...section.paragraphs.flatMap((paragraph, index) => [...furnitureAt(index), renderParagraph(paragraph)]),
      ...furnitureAt(section.paragraphs.length),
    ];
  });
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function renderHeading({ depth, title, untitled }: Section): string {
  if (depth === 0 || untitled) return "";
  const text = escapeInline(onOneLine(title)).replace(/(?<=^|\s)#+$/, "\\$&");
  return `${"#".repeat(Math.min(depth, DEEPEST_HEADING))} ${text}`;
}

function renderParagraph({ kind, text, table }: Paragraph): string {
  if (table) return renderTable(table);
  if (kind === "code") return renderCode(text);
  return kind === "list" ? renderList(text) : escapeLines(text);
}

function renderCode(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}\n${text}\n${fence}`;
}

const LIST_ITEM = /^(\s*)(?:(\d{1,9}[.)])\s+|[-+*–]\s+|[•◦▪▫■□●○‣⁃∙·]\s*)(.*)$/;

/** An item whose marker Markdown does not know, such as "(a)", keeps it and stands as a paragraph of its own. */
function renderList(text: string): string {
  return text
    .split("\n")
    .map((item) => {
      const [, indent, number = "-", rest] = LIST_ITEM.exec(item) ?? [];
      return rest === undefined ? `\n${escapeLines(item)}\n` : `${indent}${number} ${escapeLines(rest)}`;
    })
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
