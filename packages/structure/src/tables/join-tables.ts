import { type Paragraph, tableText } from "@deepread/core";
import type { OutlinedBlock } from "../layout/model.ts";

/** Turns each table block into a finished paragraph. */
export function joinTables(blocks: OutlinedBlock[]): (OutlinedBlock | Paragraph)[] {
  return blocks.map((block) => {
    if (block.kind !== "table" || !block.region) return block;
    const { table, page, x0, y0, x1, y1 } = block.region;
    return { kind: "table", text: tableText(table), table, pages: [page], boxes: [{ page, x0, y0, x1, y1 }] };
  });
}
