import {
  type Bookmark,
  blankPage,
  type ParsedDocument,
  type PositionedPage,
  type TextRole,
  type TextRun,
} from "@deepread/core";
import { buildDocument } from "../../build-document.ts";

export interface Type {
  size?: number;
  bold?: boolean;
  italic?: boolean;
  color?: string;
  role?: TextRole;
  indent?: number;
  centred?: boolean;
  /** Set directly under the line before. */
  tight?: boolean;
}

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [612, 792, 72, 540, 90, 700];
const BODY_SIZE = 10;
/** Every letter is half an em wide. */
const widthOf = (text: string, size: number): number => text.length * size * 0.5;
const WORDS = "the parties shall give written notice of every change within thirty days after it takes effect".split(
  " ",
);

/** Sets a one-column document line by line. */
export class Typesetter {
  readonly pages: PositionedPage[] = [];
  private y = TOP;
  private sentences = 0;

  constructor() {
    this.newPage();
  }

  get page(): PositionedPage {
    return this.pages.at(-1)!;
  }

  newPage(): this {
    this.pages.push(blankPage(this.pages.length + 1, WIDTH, HEIGHT));
    this.y = TOP;
    return this;
  }

  line(text: string, type: Type = {}): this {
    const size = type.size ?? BODY_SIZE;
    this.advance(type.tight ? 1.2 * size : 2.4 * size);
    return this.put(text, type.centred ? (WIDTH - widthOf(text, size)) / 2 : LEFT + (type.indent ?? 0), type);
  }

  /** A heading with a paragraph under it. */
  section(text: string, type: Type = {}): this {
    return this.line(text, type).prose();
  }

  /** A paragraph whose lines all differ, so that none is taken for a running header. */
  prose(lineCount = 4, lead?: { text: string; type: Type }): this {
    for (let index = 0; index < lineCount; index++) {
      this.advance(index === 0 ? 22 : 12);
      let x = LEFT;
      if (lead && index === 0) {
        this.put(lead.text, x, lead.type);
        x += widthOf(`${lead.text} `, BODY_SIZE);
      }
      const isLast = index === lineCount - 1;
      const room = (isLast ? 0.6 : 1) * (RIGHT - x);
      const start = this.sentences++;
      let text = index === 0 ? "Then" : "and";
      for (let at = 0; widthOf(text, BODY_SIZE) < room - 35; at++)
        text += ` ${WORDS[(start + at * (1 + (start % 7))) % WORDS.length]}`;
      this.put(isLast ? `${text}.` : text, x, {});
    }
    return this;
  }

  entry(title: string, page: number, type: Type = {}): this {
    return this.line(title, type).put(String(page), RIGHT - 10, type);
  }

  table(): this {
    const rows = [
      ["", "2023", "2022"],
      ["Net sales", "1,200", "1,100"],
      ["Cost of sales", "700", "650"],
      ["Income taxes", "90", "85"],
      ["Net income", "410", "365"],
    ];
    this.advance(10);
    for (const [label, ...figures] of rows) {
      this.advance(13);
      if (label) this.put(label, LEFT, {});
      figures.forEach((figure, index) => void this.put(figure, 440 + 90 * index - widthOf(figure, BODY_SIZE), {}));
    }
    return this;
  }

  /** At the top of every page so far. */
  runningHeader(text: string, type: Type): this {
    for (const page of this.pages) page.runs.unshift(runOf(text, LEFT, 40, type));
    return this;
  }

  /** As OCR gives it: no fonts, no colours, and sizes that vary from page to page. */
  scanned(): this {
    for (const page of this.pages) {
      page.ocr = { confidence: 0.9 };
      const scale = [1, 1.04, 0.96][page.number % 3]!;
      page.runs = page.runs.map((run) => ({ ...run, font: "", color: "#000000", size: run.size * scale }));
    }
    return this;
  }

  /** Turned a quarter clockwise. */
  sideways(): this {
    for (const page of this.pages) {
      page.runs = page.runs.map((run) => ({
        ...run,
        x0: HEIGHT - run.y1,
        x1: HEIGHT - run.y0,
        y0: run.x0,
        y1: run.x1,
        baseline: HEIGHT - run.baseline,
        angle: 90,
      }));
      [page.width, page.height] = [HEIGHT, WIDTH];
    }
    return this;
  }

  parse({ bookmarks = [], title = "" }: { bookmarks?: Bookmark[]; title?: string } = {}): ParsedDocument {
    const { pages } = this;
    return buildDocument({
      kind: "positioned",
      format: "pdf",
      title,
      page_count: pages.length,
      pages,
      bookmarks,
      warnings: [],
    });
  }

  private advance(points: number): void {
    if (this.y + points > BOTTOM) this.newPage();
    this.y += points;
  }

  private put(text: string, x: number, type: Type): this {
    this.page.runs.push(runOf(text, x, this.y, type));
    return this;
  }
}

function runOf(text: string, x0: number, baseline: number, type: Type): TextRun {
  const { size = BODY_SIZE, bold = false, italic = false, color = "#000000", role } = type;
  const font = `Serif${bold ? "-Bold" : ""}${italic ? "-Italic" : ""}`;
  const box = { x0, x1: x0 + widthOf(text, size), y0: baseline - 0.8 * size, y1: baseline + 0.2 * size };
  return { ...box, text, baseline, size, font, bold, italic, color, role };
}

/** The printed headings, indented by depth. */
export const contentsOf = ({ sections }: ParsedDocument): string[] =>
  sections
    .filter(({ depth, untitled }) => depth > 0 && !untitled)
    .map(({ depth, title }) => "  ".repeat(depth - 1) + title);
