import type { Table } from "@deepread/core";
import { buildTable, type PlacedCell } from "../flow/build-table.ts";
import { childOf, type Element, findAll, integerOf } from "../markup/element.ts";
import { isOn, wordValue } from "./styles.ts";

/** Rows and cells may be wrapped in content controls. */
export const rowsOf = (table: Element): Element[] => findAll(table, "tr").filter((row) => !childOf(row, "trPr", "del"));

const continues = (cell: Element, merge: "vMerge" | "hMerge"): boolean =>
  childOf(cell, "tcPr", merge) !== undefined && wordValue(cell, "tcPr", merge) !== "restart";

export function readWordTable(table: Element, cellText: (cell: Element) => string): Table | undefined {
  const cells: PlacedCell[] = [];
  const above = new Map<number, PlacedCell>();
  const rows = rowsOf(table);
  for (const [row, element] of rows.entries()) {
    let column = Math.max(0, integerOf(wordValue(element, "trPr", "gridBefore")) ?? 0);
    for (const cell of findAll(element, "tc")) {
      const columnSpan = Math.max(1, integerOf(wordValue(cell, "tcPr", "gridSpan")) ?? 1);
      // Word shows nothing of a cell that goes on from above, but other programs leave text in it.
      const text = cellText(cell);
      const [upper, left] = [above.get(column), cells.at(-1)];
      const goesOn = upper && continues(cell, "vMerge") && upper.row + upper.rowSpan === row;
      const merged = goesOn ? upper : continues(cell, "hMerge") && left?.row === row ? left : undefined;
      if (merged) {
        if (goesOn) merged.rowSpan++;
        else merged.columnSpan += columnSpan;
        if (text && text !== merged.text) merged.text = `${merged.text}\n${text}`.trim();
      } else {
        const placed = { row, column, rowSpan: 1, columnSpan, text };
        cells.push(placed);
        above.set(column, placed);
      }
      column += columnSpan;
    }
  }
  return buildTable(
    cells,
    rows.findIndex((row) => !isOn(childOf(row, "trPr", "tblHeader"))),
  );
}
