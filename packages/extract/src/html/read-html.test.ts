import { expect, test } from "vitest";
import { outline, outlineOf, read } from "../testing/declared.ts";

const page = (body: string) => outlineOf(`<html><body>${body}</body></html>`);
const row = (...cells: string[]) =>
  `<tr>${cells.map((cell) => (cell.startsWith("<td") ? cell : `<td>${cell}</td>`)).join("")}</tr>`;

test("menus, scripts and hidden text go; the article and its closed tabs stay", async () => {
  expect(
    await page(`<nav><a href="/">Home</a></nav><div class="sidebar"><a href="/a">Other</a></div><script>run()</script>
      <main class="has-sidebar"><h1>Ducks</h1><p>They <a href="/s">swim</a>.</p><p hidden>No</p><div role="tabpanel" hidden>Tab</div></main>
      <footer>© 2024 Pond Ltd</footer>`),
  ).toEqual(["# Ducks", "They swim.", "Tab", "furniture: © 2024 Pond Ltd"]);
});

test("lists keep their numbers, and raised or struck text stays distinct", async () => {
  expect(
    await page('<ol start="4" type="i"><li>10<sup>3</sup><ul><li><s>old</s></li></ul></li><li>next</li></ol>'),
  ).toEqual(["list: iv. 10^3\n  - ~~old~~\nv. next"]);
});

test("a table that only arranges the page is read as its content", async () => {
  expect(await page(`<table>${row("<h1>Title</h1><p>Text.</p>", "Aside")}</table>`)).toEqual([
    "# Title",
    "Text.",
    "Aside",
  ]);
});

test("a dot that ticks a cell stays", async () => {
  expect(await page(`<table>${row("", "Audit", "Pay")}${row("Ann", "●", "")}</table>`)).toEqual([
    "table:  | Audit | Pay\nAnn | ●",
  ]);
});

test("a filing's table has one column for each year, under its units", async () => {
  const { items } = await read(`<html><p>(In millions)</p><table>${row("", '<td colspan="6">Year ended</td>')}
    ${row("", '<td colspan="2">2023</td>', "", '<td colspan="2">2022</td>', "")}
    ${row("Cash", "$", "1,200", "", "$", "(900", ")")}${row("Other", "&nbsp;", "(5", ")", "", "7", "%")}</table>`);
  expect(items).toMatchObject([
    {
      text: "(In millions)\n | Year ended | Year ended\n | 2023 | 2022\nCash | $1,200 | $(900)\nOther | (5) | 7%",
      table: { header_rows: 2 },
    },
  ]);
});

test("a filing gets Parts, Items, pages and whole sentences, without its running footer", async () => {
  const bold = (text: string, size = 10) => `<div><span class="b" style="font-size:${size}pt">${text}</span></div>`;
  const pages = [
    `${bold("FORM 10-K", 18)}<p style="font-size:10pt">Annual report of a company.</p>`,
    `${bold("PART I")}${bold("Item 1. Business")}${bold("Products", 12)}<p><i>Anvils</i></p><p>We sell to</p>`,
    `<p>hunters.</p><table>${row("<b>Item 1A</b>", "<b>Risks</b>")}</table><table>${row("•", "Gravity.")}</table>`,
  ];
  const body = pages
    .map((content, at) => `${content}<div>Acme | ${at + 1}</div>`)
    .join('<hr style="page-break-after:always"/>');
  const filing = await read(`<html><style>.b{font-weight:700}</style>${body}`);
  expect(outline(filing).filter((line) => !/^furniture: Acme \| \d$/.test(line))).toEqual([
    "# FORM 10-K",
    "Annual report of a company.",
    "# PART I",
    "## Item 1. Business",
    "### Products",
    "#### Anvils",
    "We sell to hunters.",
    "## Item 1A Risks",
    "list: - Gravity.",
  ]);
  expect(filing.page_count).toBe(3);
  expect(filing.items.find(({ text }) => text.startsWith("We sell"))?.pages).toEqual([2, 3]);
});

test("breaks that only start chapters give no page numbers", async () => {
  const chapters = ["One", "Two", "Three"].map(
    (title) => `<h1 style="page-break-before:always">${title}</h1><p>Of ${title}.</p>`,
  );
  expect(await read(`<html>${chapters.join("")}`)).toMatchObject({ page_count: 0 });
});

test("an EDGAR submission is read as its form and its exhibits", async () => {
  const part = (type: string, text: string) => `<DOCUMENT>\n<TYPE>${type}\n<TEXT>\n${text}\n</TEXT>\n</DOCUMENT>\n`;
  const submission = await read(
    `<SEC-DOCUMENT>1.txt\nFILED AS OF DATE: 20240201\n${part("10-K", "<html><p><b>PART I</b></p><p>Text.</p></html>")}${part("EX-21", "<TABLE>\n<S>   <C>\nAcme Ltd   100\nAcme SA     51\n</TABLE>")}${part("GRAPHIC", "begin 644")}`,
  );
  expect(outline(submission)).toEqual([
    "code: FILED AS OF DATE: 20240201",
    "# PART I",
    "Text.",
    "# Exhibit 21",
    "code: Acme Ltd   100\nAcme SA     51",
  ]);
  expect(submission.warnings).toEqual([expect.stringContaining("GRAPHIC")]);
});
