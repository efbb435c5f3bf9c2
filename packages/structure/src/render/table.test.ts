import { type Table, tableText } from "@deepread/core";
import { expect, it } from "vitest";
import { renderTable } from "./table.ts";

const row = (...texts: string[]) => ({ cells: texts.map((text) => ({ text })) });
const spanning: Table = {
  header_rows: 2,
  rows: [
    {
      cells: [
        { text: "Item", row_span: 2 },
        { text: "Year <b>", col_span: 2 },
      ],
    },
    row("2023", "2022"),
    row("Cash", "", "9"),
  ],
};

it("writes a pipe table, with its caption where it was printed", () => {
  const table: Table = { caption: "Costs", header_rows: 1, rows: [row("Item", "Sum"), row("a|b", "3")] };
  const grid = "| Item | Sum |\n| --- | --- |\n| a\\|b | 3 |";
  expect(renderTable(table)).toBe(`Costs\n\n${grid}`);
  expect(renderTable({ ...table, caption_below: true })).toBe(`${grid}\n\nCosts`);
});

it("writes escaped HTML where a cell spans", () => {
  expect(renderTable(spanning)).toContain('<tr><th rowspan="2">Item</th><th colspan="2">Year &lt;b&gt;</th></tr>');
});

it("repeats spanning labels in plain text, and keeps empty cells in place", () => {
  expect(tableText(spanning)).toBe("Item | Year <b> | Year <b>\nItem | 2023 | 2022\nCash |  | 9");
});
