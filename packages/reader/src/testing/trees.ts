import { type Paragraph, type ParsedDocument, type Section, tableText } from "@deepread/core";

export type Outline = [title: string, page: number, paragraphs: (string | Paragraph)[], children?: Outline[]];

/** Rows are cells joined by `|`; the first is the header. */
export function tableOf(caption: string, lines: string[], pageOf: (row: number) => number): Paragraph {
  const rows = lines.map((line, row) => ({ cells: line.split("|").map((text) => ({ text })), page: pageOf(row) }));
  const table = { caption, header_rows: 1, rows };
  return { kind: "table", text: tableText(table), table, pages: [...new Set(rows.map(({ page }) => page))], boxes: [] };
}

export const figureOf = (text: string, page: number, side: number): Paragraph => ({
  kind: "figure",
  text,
  pages: [page],
  boxes: [{ page, x0: 0, y0: 0, x1: side, y1: side }],
});

export function treeOf(root: Outline, damage: Partial<ParsedDocument["damage"]> = {}): ParsedDocument {
  const sections: Section[] = [];
  const add = ([title, page, given, children = []]: Outline, parent?: Section) => {
    const paragraphs = given.map(
      (text): Paragraph => (typeof text === "string" ? { kind: "text", text, pages: [page], boxes: [] } : text),
    );
    const place = { sec_id: sections.length, parent_id: parent?.sec_id ?? null, depth: parent ? parent.depth + 1 : 0 };
    const section = { ...place, title, pages: parent ? [page] : [], boxes: [], paragraphs };
    sections.push(section);
    for (const child of children) add(child, section);
  };
  add(root);
  const page_count = Math.max(
    ...sections.flatMap((section) => [section, ...section.paragraphs].flatMap(({ pages }) => pages)),
  );
  return {
    ...{ format_version: 1, format: "pdf", title: root[0], page_count, sections, furniture: [] },
    page_sizes: Array.from({ length: page_count }, () => ({ width: 600, height: 800 })),
    damage: { ocr_pages: [], unread_pages: [], doubtful_tree: null, warnings: [], ...damage },
  };
}

export const filler = (count: number, topic = "weather") =>
  Array.from(
    { length: count },
    (_, n) => `Remark ${n} on the ${topic}. ${"The board met and took note of it. ".repeat(11)}`,
  );

/** Sections: 1 Business, 2 Outlook, 3 Accounts, 4 Operations, 5 Notes, 6 Note 11, 7 Note 12, 8 Stores, 9 Minutes. */
export const annualReport = (year = 2017, sales = "177,866", damage = {}) =>
  treeOf(
    [
      `Acme Annual Report ${year}`,
      1,
      [`Acme Corporation, annual report for ${year}.`],
      [
        [
          "Business",
          2,
          ["Acme sells anvils. It is unlawful to resell them.", "Our leases end in 2031; see Note 12 for the terms."],
          [
            [
              "Outlook",
              2,
              ["Demand for anvils is steady.", figureOf("Figure 1: Orders by month", 3, 400), figureOf("Logo", 2, 30)],
            ],
          ],
        ],
        [
          "Accounts",
          4,
          [],
          [
            [
              "Statements of Operations",
              4,
              [
                tableOf(
                  "(in millions)",
                  [
                    `|${year - 1}|${year}`,
                    "Product sales|94,665|118,573",
                    "Service sales|41,322|59,293",
                    `Total net sales|$ 135,987|$ ${sales}`,
                    "Cost of goods|88,265|111,934",
                    "Marketing|7,233|10,069",
                    "Income|2,371|3,033",
                  ],
                  () => 4,
                ),
              ],
            ],
            [
              "Notes to the Accounts",
              5,
              [],
              [
                ["Note 11 — Taxes", 5, ["The tax rate was 20.2%."]],
                ["Note 12 — Leases", 5, ["The notice period is ninety days.", "Rent is due monthly."]],
              ],
            ],
          ],
        ],
        [
          "Stores",
          6,
          [
            tableOf(
              "Stores (square feet)",
              ["Store|Area", ...Array.from({ length: 900 }, (_, n) => `Shop number ${n}|${5000 + n}`)],
              (row) => 6 + Math.floor(row / 301),
            ),
          ],
        ],
        ["Minutes", 9, filler(500)],
      ],
    ],
    damage,
  );

export const memo = (...paragraphs: string[]) => treeOf(["Memo", 1, [], [["Terms", 1, paragraphs]]]);

/** 850 sections on three levels. */
export const deepReport = (title: string) =>
  treeOf([
    title,
    1,
    [],
    Array.from(
      { length: 10 },
      (_, part): Outline => [
        `Part ${part} of the report`,
        1,
        [],
        Array.from(
          { length: 12 },
          (_, item): Outline => [
            `Item ${part}.${item} on matters of the year`,
            2,
            [],
            Array.from(
              { length: 6 },
              (_, n): Outline => [
                `Matter ${part}.${item}.${n} in some detail`,
                3,
                ["Nothing of note happened here during the year."],
              ],
            ),
          ],
        ),
      ],
    ),
  ]);
