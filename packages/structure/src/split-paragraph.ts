import { areaOf, type Box, estimateTokens, type Paragraph } from "@deepread/core";

/** About a printed page. Beyond it a coordinate no longer tells a reader where to look. */
const LONGEST_PARAGRAPH_TOKENS = 700;
const PIECE_TOKENS = 400;

/** Where text may be cut, best first: lines, sentences, clauses, words, and anywhere but inside a character. */
const BREAKS = [
  /(?<=\n)/,
  /(?<=(?:[\p{Ll}\p{Lo}]{3}|[\d)%”"])[.!?][)”"’]?\s)(?![\p{Ll}\d\s])|(?<=[。！？][”」』）]?)(?![”」』）])/u,
  /(?<=[;,]\s|[；，])/,
  /(?<=\s)/,
  /(?:)/u,
];

/** A piece's place among the boxes is estimated, so one that ends this near a box (as a share of the whole) is given it too. */
const PLACE_MARGIN = 0.03;

/** Cuts a very long paragraph at sentences, and a very long list between its items. Tables and code stay whole. */
export function splitParagraph(paragraph: Paragraph): Paragraph[] {
  const { kind, text } = paragraph;
  const tokens = estimateTokens(text);
  if (kind === "table" || kind === "code" || tokens <= LONGEST_PARAGRAPH_TOKENS) return [paragraph];
  let offset = 0;
  return packEvenly(unitsOf(text, 0), estimateTokens, PIECE_TOKENS)
    .map((units) => {
      const piece = units.join("");
      const from = offset / text.length;
      offset += piece.length;
      const boxes = boxesBetween(paragraph.boxes, from - PLACE_MARGIN, offset / text.length + PLACE_MARGIN);
      const pages = boxes.length > 0 ? [...new Set(boxes.map((box) => box.page))] : paragraph.pages;
      return { kind, text: kind === "list" ? piece.trimEnd() : piece.trim(), pages, boxes };
    })
    .filter((piece) => piece.text !== "");
}

function unitsOf(text: string, breakIndex: number): string[] {
  const pattern = BREAKS[breakIndex];
  if (!pattern || estimateTokens(text) <= PIECE_TOKENS) return [text];
  return text.split(pattern).flatMap((part) => unitsOf(part, breakIndex + 1));
}

/** Groups consecutive items into runs of about equal size, near `target`. */
export function packEvenly<T>(items: T[], sizeOf: (item: T) => number, target: number): T[][] {
  const sizes = items.map(sizeOf);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const share = total / Math.ceil(total / target);
  let passed = 0;
  const groups = Map.groupBy(items, (_, index) => {
    const size = sizes[index] ?? 0;
    passed += size;
    return Math.floor(Math.min(passed - size / 2, total - 1) / share);
  });
  return [...groups.values()];
}

/** Text fills its boxes evenly, so a stretch of it lies in the same stretch of their area. */
function boxesBetween(boxes: Box[], from: number, to: number): Box[] {
  const weightOf = (box: Box): number => Math.max(1, areaOf(box));
  const total = boxes.reduce((sum, box) => sum + weightOf(box), 0);
  let passed = 0;
  return boxes.filter((box) => {
    const start = passed / total;
    passed += weightOf(box);
    return start < to && passed / total > from;
  });
}
