import type { FlowItem } from "@deepread/core";
import { joinTables } from "../tables/join-tables.ts";
import type { OutlinedBlock } from "./model.ts";

export function assembleFlow(blocks: OutlinedBlock[]): FlowItem[] {
  return joinTables(blocks).map((item): FlowItem => {
    if (item.kind === "heading") return { ...item, pages: [...new Set(item.boxes.map((box) => box.page))] };
    if (!("lines" in item)) return item;
    const { kind, text, page, x0, y0, x1, y1 } = item;
    return { kind, text, pages: [page], boxes: [{ page, x0, y0, x1, y1 }] };
  });
}
