import { type Box, type Paragraph, type Table, tableText, unionOf } from "@deepread/core";
import type { Block, OutlinedBlock } from "../layout/model.ts";
import { isCaptionBelow, putsTitlesBelow, takeCaptionAbove } from "./captions.ts";
import { cellRows, type Fragment, isFragment } from "./fragment.ts";
import { type PlacedCell, rowsOf } from "./grid.ts";
import { mendedCells, type Sequel, sequelOf } from "./sequel.ts";
import { gistOf, isContinued, isUnits, withoutContinued } from "./wording.ts";

type TableBlock = Block & { region: Fragment };

/** A table as it grows over its pages. */
interface Chain {
  parts: [TableBlock, ...TableBlock[]];
  cells: PlacedCell[];
  /** The page of each row. */
  pages: number[];
  /** What stood between its parts, and now follows it. */
  displaced: OutlinedBlock[];
}

/** Bounds the look back for a table's titles, and the look ahead for its next part. */
const MOST_BLOCKS_AROUND = 12;
/** In characters: longer text that mentions "continued" is prose. */
const LONGEST_TITLE = 200;
const PAGE_END_NOTE = /^(?:see|the) (?:the )?(?:accompanying |combined )?notes|^\(?(?:\w{1,2}\)|[*†])/i;

const isTableBlock = (block: OutlinedBlock | undefined): block is TableBlock =>
  block?.kind === "table" && isFragment(block.region);
const boxOf = ({ page, x0, y0, x1, y1 }: Box): Box => ({ page, x0, y0, x1, y1 });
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
    const isRepeated = titles.includes(gistOf(withoutContinued(block.text)));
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

function extend(chain: Chain, part: TableBlock, { rows, repeatedHeader }: Sequel): void {
  const lastRow = chain.cells.slice(-LAST_CELLS).filter((cell) => cell.bottom === chain.pages.length - 1);
  const [first = []] = rows;
  const mended = first.every((cell) => !cell.text || cell.top === cell.bottom) && mendedCells(lastRow, first);
  for (const [cell, text] of mended || []) cell.text = text;
  addRows(chain, mended ? rows.slice(1) : rows, part.page);
  chain.parts.push(part);
  const header = repeatedHeader.flat().flatMap(({ text }) => text || []);
  if (header.length > 0) chain.displaced.push(asFurniture(header.join(" "), [part]));
}

/** Follows the table that begins at `start` over the next pages. Returns it, and the index of its last part. */
function follow(blocks: OutlinedBlock[], start: number, first: TableBlock): [Chain, number] {
  const chain: Chain = { parts: [first], cells: [], pages: [], displaced: [] };
  addRows(chain, cellRows(first.region.cells), first.page);
  const opening = blocks.slice(Math.max(0, start - MOST_BLOCKS_AROUND), start);
  const sinceTable = opening.slice(opening.findLastIndex(isTableBlock) + 1);
  const titles = sinceTable.map(({ text }) => gistOf(text.slice(0, 2 * LONGEST_TITLE))).join("");
  for (let end = start, page = first.page; ; page++) {
    const ahead = blocks.slice(end + 1, end + 2 * MOST_BLOCKS_AROUND);
    const distance = ahead.findIndex(isTableBlock);
    const [between, next] = [ahead.slice(0, distance), ahead[distance]];
    if (!isTableBlock(next) || next.page !== page + 1) return [chain, end];
    const interlude = interludeOf(between, page, titles);
    const sequel = interlude && sequelOf(first.region, next.region, between.some(saysContinued));
    if (!interlude || !sequel) return [chain, end];
    chain.displaced.push(...interlude);
    extend(chain, next, sequel);
    end += distance + 1;
  }
}

function paragraphOf({ parts, cells, pages }: Chain, caption: Block[], isBelow: boolean): Paragraph {
  const [{ region }] = parts;
  const isHeaderAlone = parts.length > 1 && region.table.rows.length === 1 && region.isRuled;
  const table: Table = {
    ...(caption.length > 0 && { caption: caption.map(({ text }) => text).join("\n") }),
    ...(isBelow && { caption_below: true }),
    header_rows: isHeaderAlone ? 1 : region.table.header_rows,
    rows: rowsOf(cells, (top) => pages[top]),
  };
  const boxes = parts.map((part) =>
    boxOf({ ...unionOf([part, ...caption.filter(({ page }) => page === part.page)]), page: part.page }),
  );
  return { kind: "table", text: tableText(table), table, pages: parts.map(({ page }) => page), boxes };
}

/**
 * Makes one paragraph of each table, with its caption and its parts on later pages. Headers and titles that those
 * pages repeat become furniture; a title that is a heading stays one.
 */
export function joinTables(blocks: OutlinedBlock[]): (OutlinedBlock | Paragraph)[] {
  const titlesGoBelow = putsTitlesBelow(blocks);
  const items: (OutlinedBlock | Paragraph)[] = [];
  /** The blocks since the last table, from which the next takes its caption. */
  let pending: OutlinedBlock[] = [];
  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index] as OutlinedBlock;
    if (!isTableBlock(block)) {
      pending.push(block);
      continue;
    }
    const [chain, end] = follow(blocks, index, block);
    const caption = takeCaptionAbove(pending, block, titlesGoBelow);
    const after = blocks[end + 1];
    const hasTitleBelow = titlesGoBelow && isCaptionBelow(after, chain.parts.at(-1) ?? block);
    const paragraph = hasTitleBelow
      ? paragraphOf(chain, [...caption, after], caption.length === 0)
      : paragraphOf(chain, caption, false);
    for (const item of [...pending, paragraph, ...chain.displaced]) items.push(item);
    pending = [];
    index = hasTitleBelow ? end + 1 : end;
  }
  return items.concat(pending);
}
