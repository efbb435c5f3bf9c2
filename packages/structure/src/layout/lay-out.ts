import { type PositionedPage, type TextRun, unionOf } from "@deepread/core";
import { findTables } from "../tables/find-tables.ts";
import type { Block, LaidOutPage, Line } from "./model.ts";

export function layOutPages(pages: PositionedPage[]): LaidOutPage[] {
  return pages.map((source) => {
    const page = source.number;
    const column = unionOf(source.runs);
    const tables = findTables(source);
    const taken = new Set(tables.flatMap((table) => table.runs));
    const rows: TextRun[][] = [];
    for (const run of source.runs.filter((run) => !taken.has(run))) {
      const last = rows.at(-1)?.at(-1);
      if (last && Math.abs(last.baseline - run.baseline) < 0.5 * last.size) rows.at(-1)?.push(run);
      else rows.push([run]);
    }
    const groups: Line[][] = [];
    for (const runs of rows) {
      const { baseline, size, bold } = runs[0] as TextRun;
      const line = { ...unionOf(runs), page, text: runs.map((run) => run.text).join(" "), baseline, size, runs };
      const last = groups.at(-1)?.at(-1);
      const near = last && Math.abs(baseline - last.baseline) < 1.5 * size;
      if (near && last.size === size && last.runs[0]?.bold === bold) groups.at(-1)?.push(line);
      else groups.push([line]);
    }
    const blocks = groups.map(
      (lines): Block => ({
        ...unionOf(lines),
        kind: "text",
        page,
        text: lines.map((l) => l.text).join(" "),
        lines,
        column,
      }),
    );
    for (const region of tables) {
      const at = blocks.findIndex((block) => block.y0 > region.y0);
      const table: Block = { ...unionOf([region]), kind: "table", page, text: "", lines: [], column, region };
      blocks.splice(at < 0 ? blocks.length : at, 0, table);
    }
    return { source, blocks };
  });
}
