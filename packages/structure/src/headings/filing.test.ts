import { expect, test } from "vitest";
import { contentsOf, Typesetter } from "./testing/typeset.ts";

const BOLD = { bold: true };
const CENTRED = { bold: true, centred: true };

function cover() {
  const filing = new Typesetter()
    .line("SECURITIES AND EXCHANGE COMMISSION", { ...CENTRED, size: 14 })
    .line("FORM 10-K", { ...CENTRED, size: 14 });
  filing.line("For the fiscal year ended June 30, 2023", CENTRED).line("Acme Corp.", { ...CENTRED, size: 20 });
  return filing.line("(Exact name of registrant as specified in its charter)", { centred: true }).prose().newPage();
}

function statements(filing: Typesetter, noteLabel: (number: number) => string) {
  filing
    .newPage()
    .section("Report of Independent Registered Public Accounting Firm", CENTRED)
    .section("Basis for Opinion", BOLD);
  for (const title of ["Consolidated Statements of Income", "Consolidated Balance Sheets"]) {
    filing
      .newPage()
      .line("Acme Corp.", CENTRED)
      .line(title, { ...CENTRED, tight: true });
    filing.line("(In millions)", { ...CENTRED, tight: true }).table();
  }
  filing.newPage().line("Notes to Consolidated Financial Statements", CENTRED);
  ["Policies", "Leases", "Debt"].forEach(
    (title, index) => void filing.section(`${noteLabel(index + 1)} ${title}`, BOLD),
  );
  return filing.section("Credit Lines", BOLD).newPage();
}

test("every Part, Item, statement and Note of a 10-K is in its place, although all are set alike", () => {
  const filing = cover().line("PART I", CENTRED).section("Item 1. Business", BOLD).section("Competition", BOLD);
  filing.section("Item 1A. Risk Factors", BOLD).line("Item 8 of this report has the figures.").prose();
  filing.line("PART II", CENTRED).section("Item 8. Financial Statements", BOLD);
  statements(filing, (number) => `Note ${number}.`).section("Item 9A. Controls and Procedures", BOLD);
  filing
    .section("SIGNATURES", CENTRED)
    .newPage()
    .line("Exhibit 21.1", { bold: true, indent: 400 })
    .section("Subsidiaries", CENTRED);
  const parsed = filing.parse();
  expect(parsed.title).toBe("Acme Corp., FORM 10-K, June 30, 2023");
  expect(contentsOf(parsed).slice(contentsOf(parsed).indexOf("PART I"))).toEqual([
    "PART I",
    "  Item 1. Business",
    "    Competition",
    "  Item 1A. Risk Factors",
    "PART II",
    "  Item 8. Financial Statements",
    "    Report of Independent Registered Public Accounting Firm",
    "      Basis for Opinion",
    "    Consolidated Statements of Income",
    "    Consolidated Balance Sheets",
    "    Notes to Consolidated Financial Statements",
    "      Note 1. Policies",
    "      Note 2. Leases",
    "      Note 3. Debt",
    "        Credit Lines",
    "  Item 9A. Controls and Procedures",
    "SIGNATURES",
    "Exhibit 21.1",
    "  Subsidiaries",
  ]);
});

test("statements bound in after the signatures stand at the top level", () => {
  const filing = cover().line("PART IV", CENTRED).section("Item 15. Exhibits", BOLD).section("SIGNATURES", CENTRED);
  const contents = contentsOf(statements(filing, (number) => `${number}.`).parse());
  expect(contents).toEqual(expect.arrayContaining(["Consolidated Balance Sheets", "  2. Leases"]));
});

test("a quarterly report counts its Items afresh in Part II", () => {
  const filing = new Typesetter()
    .line("FORM 10-Q", { ...CENTRED, size: 14 })
    .prose()
    .newPage();
  const outline = [
    "PART I",
    "  Item 1. Statements",
    "  Item 2. Discussion",
    "  Item 4. Controls",
    "PART II",
    "  Item 1. Legal Proceedings",
    "  Item 2. Sales",
    "  Item 6. Exhibits",
  ];
  for (const line of outline) filing.section(line.trim(), BOLD);
  expect(contentsOf(filing.parse()).slice(1)).toEqual(outline);
});
