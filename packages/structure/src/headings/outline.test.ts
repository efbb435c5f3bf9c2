import { describe, expect, test } from "vitest";
import { contentsOf, type Type, Typesetter } from "./testing/typeset.ts";
import { isCapitals } from "./wording.ts";

const LARGE = { size: 16, bold: true };
const MEDIUM = { size: 13, bold: true };
const BOLD = { bold: true };

/** Sets each line of an indented outline in the type of its depth. */
function setOutline(outline: string[], types: Type[], document = new Typesetter().prose()) {
  for (const line of outline) document.section(line.trim(), types[line.search(/\S/) / 2] ?? types[0]);
  return document;
}

describe("depth", () => {
  const GUIDE = ["Getting Started", "  Unpacking", "    Small Parts", "  Charging", "Daily Use", "  Alarms"];

  test.each<[string, Type[]]>([
    ["size", [LARGE, MEDIUM, BOLD]],
    ["weight and slant", [{ bold: true, centred: true }, BOLD, { bold: true, italic: true }]],
    ["colour", [MEDIUM, { bold: true, color: "#0050a0" }, BOLD]],
  ])("follows %s", (_, types) => {
    expect(contentsOf(setOutline(GUIDE, types).parse())).toEqual(GUIDE);
  });

  test("survives the noisy sizes of a scan", () => {
    const outline = ["One", "Two", "Three", "Four"].flatMap((name) => [
      `Stage ${name}`,
      `  Aims of ${name}`,
      `  Means of ${name}`,
    ]);
    const document = new Typesetter().prose();
    for (const line of outline) document.section(line.trim(), line.startsWith(" ") ? MEDIUM : LARGE).prose(14);
    expect(contentsOf(document.scanned().parse())).toEqual(outline);
  });

  test.each([
    [
      [
        "1 Scope",
        "  1.1 Goods",
        "    1.1.1 Spare Parts",
        "    1.1.2 Tools",
        "  1.2 Services",
        "2 Price",
        "Appendix A Rates",
        "  A.1 Labour",
      ],
    ],
    [
      [
        "I. Background",
        "  A. The Market",
        "    1. Dealers",
        "    2. Brokers",
        "  B. The Rule",
        "II. Discussion",
        "  A. Costs",
        "  B. Benefits",
      ],
    ],
    [
      [
        "第一章 总则",
        "  第一节 目的",
        "    一、适用范围",
        "      （一）境内机构",
        "      （二）境外机构",
        "    二、基本原则",
        "  第二节 定义",
        "第二章 附则",
      ],
    ],
    [
      [
        "Session 1 Aims",
        "  Part 1 Lecture",
        "  Part 2 Talk",
        "Session 2 Means",
        "  Part 1 Lecture",
        "  Part 2 Quiz",
        "Session 3 Review",
      ],
    ],
    [["Part I General", "  Article 1 Purpose", "  Article 2 Scope", "Part II Duties", "  Article 3 Care"]],
  ])("follows the numbers when all headings look alike: %j", (outline) => {
    expect(contentsOf(setOutline(outline, [BOLD]).parse())).toEqual(outline);
  });

  test("numbered sections are not part of the abstract, nor references of the conclusion", () => {
    const document = new Typesetter().line("On Reading", { size: 20, bold: true }).line("Ada Byron", MEDIUM);
    document.section("Abstract", { ...MEDIUM, centred: true });
    setOutline(["1 Introduction", "2 Conclusion", "References"], [MEDIUM], document);
    const parsed = document.parse();
    expect(contentsOf(parsed)).toEqual(["On Reading", "Abstract", "1 Introduction", "2 Conclusion", "References"]);
    expect(parsed.title).toBe("On Reading");
  });
});

describe("a heading's text", () => {
  test("is joined over two lines, and to a chapter's number above it", () => {
    const document = new Typesetter().prose().line("Chapter 1", MEDIUM).line("Rights and Duties of", LARGE);
    document
      .line("the Tenant", { ...LARGE, tight: true })
      .prose()
      .line("Chapter 2", MEDIUM)
      .section("Rent", LARGE);
    expect(contentsOf(document.parse())).toEqual(["Chapter 1 Rights and Duties of the Tenant", "Chapter 2 Rent"]);
  });

  test.each([BOLD, {}])("is cut from the paragraph that it runs into, in type %j", (type) => {
    const document = new Typesetter().prose().line("ARTICLE I TERMS", BOLD);
    for (const text of ["Section 1.1 Term.", "Section 1.2 Early Termination."]) document.prose(4, { text, type });
    const parsed = document.parse();
    expect(contentsOf(parsed)).toEqual(["ARTICLE I TERMS", "  Section 1.1 Term.", "  Section 1.2 Early Termination."]);
    expect(parsed.sections.at(-1)?.paragraphs[0]?.text).toMatch(/^Then /);
  });
});

describe("what is no heading", () => {
  test("captions, call-outs, list items and bold sentences stay text", () => {
    const document = new Typesetter()
      .prose()
      .section("Safety", MEDIUM)
      .section("Table 1: Limits", BOLD)
      .section("WARNING", BOLD);
    document.section("Never open the case while it is plugged in.", BOLD);
    for (const item of ["1. Open the Lid", "2. Pour Water", "3. Press Start"]) document.line(item);
    const parsed = document.prose().section("Cleaning", MEDIUM).parse();
    expect(contentsOf(parsed)).toEqual(["Safety", "Cleaning"]);
    expect(JSON.stringify(parsed.sections[1]?.paragraphs)).toMatch(/Limits.*WARNING.*Never open.*Pour Water/);
  });

  test("the titles of charts amid the text stay text, but those of slides head them", () => {
    const chart = (document: Typesetter, title: string) =>
      document
        .line(title, MEDIUM)
        .line("% of adults", { size: 8 })
        .line("Source: Survey of households, taken by telephone in the spring of the year.", { size: 8 });
    const titles = ["Most Adults Rent", "Young Adults Move More"];
    const report = new Typesetter().prose().section("Housing", LARGE);
    for (const title of titles) chart(report, title).prose();
    expect(contentsOf(report.section("Travel", LARGE).parse())).toEqual(["Housing", "Travel"]);

    const slides = new Typesetter().prose();
    for (const title of titles) chart(slides.newPage(), title);
    expect(contentsOf(slides.parse())).toEqual(titles);
  });

  test("a label within a captioned diagram stays text", () => {
    const document = new Typesetter()
      .prose()
      .section("Method", MEDIUM)
      .line("Query Planner", { ...MEDIUM, indent: 150 });
    const { baseline } = document.page.runs.at(-1)!;
    document.page.images.push({ x0: 72, y0: baseline - 16, x1: 540, y1: baseline + 36 });
    document.line("").line("Figure 1: The parts of the system.").prose().section("Results", MEDIUM);
    expect(contentsOf(document.parse())).toEqual(["Method", "Results"]);
  });

  test("a signing party, a line of units and a link stay text", () => {
    const document = new Typesetter()
      .prose()
      .section("Terms", BOLD)
      .section("$ in Millions", BOLD)
      .section("Notices", BOLD);
    document.line("Annual Report on Safety", { color: "#0000ff" });
    const link = document.page.runs.at(-1)!;
    document.page.rules.push({ ...link, y0: link.baseline + 1, y1: link.baseline + 1.5 });
    document.prose().line("Acme Holdings", BOLD).line("By: /s/ Jane Doe").prose();
    expect(contentsOf(document.parse())).toEqual(["Terms", "Notices"]);
  });

  test("notes with raised marks are not numbered headings", () => {
    const document = new Typesetter().prose().section("Sales", MEDIUM);
    for (const [index, note] of [
      "Excludes Currency Effects",
      "Excludes Acquisitions",
      "Excludes Special Items",
    ].entries()) {
      document.line(note, { ...BOLD, indent: 5 });
      const { runs } = document.page;
      const text = runs.at(-1)!;
      runs.splice(-1, 0, {
        ...text,
        text: `${index + 1}`,
        x0: 72,
        x1: 75,
        y1: text.y1 - 4,
        size: 6,
        baseline: text.baseline - 3,
      });
      document.prose();
    }
    expect(contentsOf(document.section("Costs", MEDIUM).parse())).toEqual(["Sales", "Costs"]);
  });

  test("running headers and continued headings open no section", () => {
    const document = new Typesetter().prose().section("Leases", MEDIUM);
    for (let page = 0; page < 3; page++) document.newPage().prose().section("Leases (Continued)", MEDIUM);
    document.section("Taxes", MEDIUM).runningHeader("Annual Review", BOLD);
    expect(contentsOf(document.parse())).toEqual(["Leases", "Taxes"]);
  });
});

describe("printed contents", () => {
  const TITLES = ["Where we stand", "What it costs", "Who decides", "When it ends"];
  const withContents = (titles: string[]) => {
    const document = new Typesetter().line("Contents", LARGE);
    titles.forEach((title, index) => void document.entry(title, index + 1, BOLD));
    return document;
  };

  test("name headings that are set like the text, and are no headings themselves", () => {
    const document = withContents(TITLES);
    for (const title of TITLES) document.newPage().prose().section(title);
    const parsed = document.parse();
    expect(contentsOf(parsed)).toEqual(["Contents", ...TITLES]);
    expect(parsed.sections.slice(2).map(({ pages }) => pages)).toEqual([[2], [3], [4], [5]]);
    expect(parsed.damage.doubtful_tree).toBeNull();
  });

  test("raise a doubt when most of their entries are not found", () => {
    const document = withContents([...TITLES, "Staff", "Sites", "Funds", "Risks", "Plans", "Thanks"]);
    for (const title of TITLES) document.newPage().section(title, MEDIUM);
    expect(document.parse().damage.doubtful_tree).toMatch(/only 4 of the 10 entries/);
  });
});

describe("wording", () => {
  test("an underlined heading may end in a colon", () => {
    const titles = ["Grading policy:", "Late work:", "Office hours:"];
    const document = setOutline(titles, [{}]);
    for (const { text, x0, x1, baseline } of document.page.runs) {
      if (titles.includes(text)) document.page.rules.push({ x0, x1, y0: baseline + 1, y1: baseline + 1.5 });
    }
    expect(contentsOf(document.parse())).toEqual(titles);
  });

  test("a bullet does not go on with the heading above it", () => {
    const document = new Typesetter().prose().line("Unit 4 Assignments:", BOLD);
    document.line("• Second Quiz", { ...BOLD, tight: true }).prose();
    expect(contentsOf(document.parse())).toEqual(["Unit 4 Assignments:"]);
  });

  test("a remark in brackets may follow capitals, but a cited work may not", () => {
    expect(["SCHEDULE (see below)", "WHO (2000). Health systems."].map(isCapitals)).toEqual([true, false]);
  });
});

describe("bookmarks and tags", () => {
  const TITLES = ["Travel", "By rail", "By air", "Lodging"];
  const document = (type: Type) => setOutline(TITLES, [type]);
  const bookmarks = (titles: string[]) =>
    titles.map((title, index) => ({ title, level: [1, 2, 2, 1][index]!, page: 1 }));

  test("sound bookmarks give the levels", () => {
    expect(contentsOf(document(BOLD).parse({ bookmarks: bookmarks(TITLES) }))).toEqual([
      "Travel",
      "  By rail",
      "  By air",
      "Lodging",
    ]);
  });

  test("a heading that they leave out does not part a bookmark from its children", () => {
    const outline = ["Travel", "  By rail", "    Seat Plan", "  By air", "Lodging"];
    const parsed = setOutline(outline, [LARGE, BOLD, LARGE]).parse({ bookmarks: bookmarks(TITLES) });
    expect(contentsOf(parsed)).toEqual(outline);
  });

  test("junk bookmarks are ignored", () => {
    const junk = bookmarks(["scan_001.pdf", "Page 2", "_Toc1234", "Lodging"]);
    expect(contentsOf(document(BOLD).parse({ bookmarks: junk }))).toEqual(TITLES);
  });

  test("tags show headings that are set like the text", () => {
    expect(contentsOf(document({ role: "H1" }).parse())).toEqual(TITLES);
  });
});

describe("the title", () => {
  test("comes from the print, and from the file's properties only when the print has none and they are not junk", () => {
    const plain = () => new Typesetter().prose().prose();
    expect(new Typesetter().section("Water Policy", LARGE).parse({ title: "Old Draft" }).title).toBe("Water Policy");
    expect(plain().parse({ title: "Water Policy" }).title).toBe("Water Policy");
    expect(plain().parse({ title: "Microsoft Word - policy final.docx" }).title).toBe("");
  });
});

test("a long document without headings gets sections of readable size, and says so", () => {
  const document = new Typesetter();
  for (let paragraph = 0; paragraph < 120; paragraph++) document.prose(6);
  const { sections, damage } = document.parse();
  expect(sections.length).toBeGreaterThan(4);
  expect(sections.slice(1).every(({ untitled }) => untitled)).toBe(true);
  expect(damage.doubtful_tree).toMatch(/no headings/);
});

test("a sideways page has the title and tree of an upright one, with boxes where it is printed", () => {
  const document = new Typesetter().section("Water Policy", { size: 20, bold: true });
  const parsed = setOutline(["Wells", "  Depth", "Rivers"], [{ bold: true, centred: true }, BOLD], document)
    .sideways()
    .parse();
  expect(contentsOf(parsed)).toEqual(["Water Policy", "Wells", "  Depth", "Rivers"]);
  expect(parsed.title).toBe("Water Policy");
  const { x0, y0, x1, y1 } = document.page.runs.find(({ text }) => text === "Depth")!;
  expect(parsed.sections[3]?.boxes).toEqual([{ page: 1, x0, y0, x1, y1 }]);
});

test("a heading that is a row of pictures is named in a warning", () => {
  const document = new Typesetter().prose();
  const edges = [
    [72, 140],
    [134, 148],
    [144, 290],
  ] as const;
  document.page.images.push(...edges.map(([x0, x1]) => ({ x0, x1, y0: 70, y1: 86 })));
  expect(document.parse().damage.warnings).toEqual([
    "Headings or other lines on page 1 are pictures, and were not read.",
  ]);
});

test("blank pages give a document without sections", () => {
  expect(new Typesetter().newPage().parse().sections).toHaveLength(1);
});
