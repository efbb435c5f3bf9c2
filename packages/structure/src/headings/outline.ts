import type { Bookmark } from "@deepread/core";
import type { Block, LaidOutPage, OutlinedBlock } from "../layout/model.ts";

export interface Outline {
  blocks: OutlinedBlock[];
  title: string;
  doubt: string | null;
}

/** Short blocks in bold are headings, nested by size. */
export function outlineBlocks(pages: LaidOutPage[], _bookmarks: Bookmark[]): Outline {
  const all = pages.flatMap((page) => page.blocks);
  const isHeading = ({ kind, lines }: Block): boolean =>
    kind === "text" && lines.length <= 2 && lines.every((line) => line.runs.every((run) => run.bold));
  const sizeOf = (block: Block): number => Math.round(block.lines[0]?.size ?? 0);
  const sizes = [...new Set(all.filter(isHeading).map(sizeOf))].sort((a, b) => b - a);
  const blocks = all.map((block): OutlinedBlock => {
    if (!isHeading(block)) return block;
    const { text, page, x0, y0, x1, y1 } = block;
    return { kind: "heading", text, level: sizes.indexOf(sizeOf(block)) + 1, boxes: [{ page, x0, y0, x1, y1 }] };
  });
  return { blocks, title: all.find(isHeading)?.text ?? "", doubt: null };
}
