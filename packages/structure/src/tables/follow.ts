import { type Box, unionOf } from "@deepread/core";
import type { Block, OutlinedBlock } from "../layout/model.ts";
import { fold } from "../text.ts";
import { reachOf } from "./columns.ts";
import type { PlacedCell } from "./grid.ts";
import { headedBy, mendedCells, type Sequel, sequelOf } from "./sequel.ts";
import { cellRows, isTablePart, type TablePart } from "./table-part.ts";
import { isAmount, isContinued, isUnits, joinWrapped, withoutContinued } from "./wording.ts";

type TableBlock = Block & { region: TablePart };

/** A table as it grows over its pages. */
export interface Chain {
  parts: [TableBlock, ...TableBlock[]];
  cells: PlacedCell[];
  /** The page of each row. */
  pages: number[];
  headerRows: number;
  /** What stood between its parts, and now follows it. */
  displaced: OutlinedBlock[];
}

/** Bounds the look back for a table's titles, and the look ahead for its next part. */
const MOST_BLOCKS_AROUND = 12;
/** In characters: longer text that mentions "continued" is prose. */
const LONGEST_TITLE = 200;
const PAGE_END_NOTE = /^(?:see|the) (?:the )?(?:accompanying |combined )?notes|^\(?(?:\w{1,2}\)|[*†])/i;

export const isTableBlock = (block: OutlinedBlock | undefined): block is TableBlock =>
  block?.kind === "table" && isTablePart(block.region);
const pageOf = (block: OutlinedBlock): number => (block.kind === "heading" ? (block.boxes[0]?.page ?? 0) : block.page);

function asFurniture(text: string, boxes: Box[]): Block {
  const area = unionOf(boxes);
  return { ...area, kind: "furniture", page: boxes[0]?.page ?? 1, text, lines: [], column: area };
}

const demoted = (block: OutlinedBlock): Block =>
  block.kind === "heading" ? asFurniture(block.text, block.boxes) : { ...block, kind: "furniture" };

const saysContinued = ({ text }: OutlinedBlock): boolean => text.length < LONGEST_TITLE && isContinued(text);

/** The blocks between two parts of a table, with repeated titles made furniture; nothing if they begin something new. */
function interludeOf(between: OutlinedBlock[], page: number, titles: string): OutlinedBlock[] | undefined {
  const isAnnounced = between.some((block) => block.kind !== "furniture" && saysContinued(block));
  const interlude: OutlinedBlock[] = [];
  for (const block of between) {
    const isRepeated = titles.includes(fold(withoutContinued(block.text)));
    if (block.kind === "furniture") interlude.push(block);
    else if (block.kind === "figure") return undefined;
    else if (saysContinued(block) || (pageOf(block) > page && isRepeated)) interlude.push(demoted(block));
    else if (pageOf(block) > page || block.kind === "heading" || isUnits(block.text)) return undefined;
    else if (block.kind === "footnote" || isAnnounced || PAGE_END_NOTE.test(block.text)) interlude.push(block);
    else return undefined;
  }
  return interlude;
}

function addRows(chain: Chain, rows: PlacedCell[][], page: number): void {
  const shift = chain.pages.length - (rows[0]?.[0]?.top ?? 0);
  for (const cell of rows.flat()) {
    chain.cells.push({ ...cell, top: cell.top + shift, bottom: cell.bottom + shift });
    while (chain.pages.length <= cell.bottom + shift) chain.pages.push(page);
  }
}

/** More cells than the last rows of a table have. */
const LAST_CELLS = 400;

const lastRowOf = ({ cells, pages }: Chain): PlacedCell[] =>
  cells.slice(-LAST_CELLS).filter((cell) => cell.bottom === pages.length - 1);

/** Whether text at the top of the next page lies in one of the table's later columns, as the end of a wrapped cell does. */
function isRestOfCell(block: OutlinedBlock, { columns }: TablePart, page: number): block is Block {
  if (block.kind !== "text" || block.page <= page || saysContinued(block) || isUnits(block.text)) return false;
  const { left, right } = reachOf(columns, block);
  return left > 0 && left === right && Math.abs(block.x0 - (columns[left]?.x0 ?? 0)) < (block.lines[0]?.size ?? 0);
}

function addToLastRow(chain: Chain, { columns }: TablePart, block: Block): void {
  const { left } = reachOf(columns, block);
  const cell = lastRowOf(chain).find((cell) => cell.left <= left && left <= cell.right);
  const row = chain.pages.length - 1;
  if (cell) cell.text = joinWrapped([cell.text, block.text].filter(Boolean));
  else chain.cells.push({ top: row, bottom: row, left, right: left, text: block.text });
}

function extend(chain: Chain, part: TableBlock, { rows, repeatedHeader }: Sequel): void {
  const [first = []] = rows;
  const isBelowHeader = chain.pages.length > chain.headerRows;
  const mended =
    isBelowHeader &&
    first.every((cell) => !cell.text || cell.top === cell.bottom) &&
    mendedCells(lastRowOf(chain), first);
  for (const [cell, text] of mended || []) cell.text = text;
  addRows(chain, mended ? rows.slice(1) : rows, part.page);
  chain.parts.push(part);
  const header = repeatedHeader.flat().flatMap(({ text }) => text || []);
  if (header.length > 0) chain.displaced.push(asFurniture(header.join(" "), [part]));
}

/** Follows the table that begins at `start` over the next pages. Returns it, and the index of its last part. */
export function follow(blocks: OutlinedBlock[], start: number, first: TableBlock): [Chain, number] {
  const chain: Chain = {
    parts: [first],
    cells: [],
    pages: [],
    headerRows: first.region.table.header_rows,
    displaced: [],
  };
  addRows(chain, cellRows(first.region.cells), first.page);
  const opening = blocks.slice(Math.max(0, start - MOST_BLOCKS_AROUND), start);
  const sinceTable = opening.slice(opening.findLastIndex(isTableBlock) + 1);
  const titles = sinceTable.map(({ text }) => fold(text.slice(0, 2 * LONGEST_TITLE))).join("");
  let head = first.region;
  for (let end = start, page = first.page; ; page++) {
    const ahead = blocks.slice(end + 1, end + 2 * MOST_BLOCKS_AROUND);
    const distance = ahead.findIndex(isTableBlock);
    const [between, next] = [ahead.slice(0, distance), ahead[distance]];
    if (!isTableBlock(next) || next.page !== page + 1) return [chain, end];
    const rest = between.filter((block) => isRestOfCell(block, head, page));
    const interlude = interludeOf(
      between.filter((block) => !isRestOfCell(block, head, page)),
      page,
      titles,
    );
    const widened = end === start ? headedBy(head, next.region) : undefined;
    const sequel = interlude && sequelOf(widened ?? head, next.region, between.some(saysContinued));
    if (!interlude || !sequel) return [chain, end];
    if (widened) {
      chain.cells = widened.cells.map((cell) => ({ ...cell, top: 0, bottom: 0 }));
      chain.headerRows = widened.table.header_rows;
      head = { ...widened, table: { ...widened.table, header_rows: 1 } };
    } else if (
      end === start &&
      head.isRuled &&
      chain.pages.length === 1 &&
      !head.cells.some(({ text }) => isAmount(text))
    )
      chain.headerRows = 1;
    for (const block of rest) addToLastRow(chain, head, block);
    chain.displaced.push(...interlude);
    extend(chain, next, sequel);
    end += distance + 1;
  }
}
