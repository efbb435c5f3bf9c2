import { type Paragraph, type Table, tableText, unionOf } from "@deepread/core";
import type { Block, OutlinedBlock } from "../layout/model.ts";
import { isCaptionBelow, putsTitlesBelow, takeCaptionAbove } from "./captions.ts";
import { type Chain, follow, isTableBlock } from "./follow.ts";
import { rowsOf } from "./grid.ts";

function paragraphOf({ parts, cells, pages, headerRows }: Chain, caption: Block[], isBelow: boolean): Paragraph {
  const table: Table = {
    ...(caption.length > 0 && { caption: caption.map(({ text }) => text).join("\n") }),
    ...(isBelow && { caption_below: true }),
    header_rows: headerRows,
    rows: rowsOf(cells, (top) => pages[top]),
  };
  const boxes = parts.map((part) => ({
    ...unionOf([part, ...caption.filter(({ page }) => page === part.page)]),
    page: part.page,
  }));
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
