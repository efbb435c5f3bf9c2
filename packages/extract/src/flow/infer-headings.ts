import type { FlowItem } from "@deepread/core";

/** How all of a paragraph is set. */
export interface Look {
  bold?: boolean;
  italic?: boolean;
  underlined?: boolean;
  centered?: boolean;
  /** In points. */
  size?: number;
}

/** Longer than this, a bold line is a warning or a lead, not a heading. */
const MAX_HEADING_LENGTH = 120;
/** A line that only its number marks as a heading has to be shorter still. */
const MAX_PLAIN_HEADING_LENGTH = 70;
/** Type this much larger than the body's stands out without being bold. */
const LARGER = 1.15;
/** One declared heading is only a title, or a link that every page repeats. */
const MIN_HEADINGS = 2;

/** A heading's number, by kind. All but the last two mark a heading even in plain type. */
const DIVISION =
  /^(part|book|title|chapter|article|section|item|note|schedule|exhibit|annex|appendix)\s+([\dIVXLC]+[A-Z]?|[A-Z])\b(\.\d+)*/i;
const CHINESE_DIVISION = /^第[\d一二三四五六七八九十百零〇]+(部分|[编篇章节条])|^[一二三四五六七八九十]+(、)/;
const DECIMAL = /^\d{1,2}(\.\d{1,2})*(?=\.?\s+[\p{Lu}\p{Lo}])/u;
const ENUMERATOR = /^[(（]?(\d+|[a-z]|[A-Z]|[IVX]+|[一二三四五六七八九十]+)[.)）、]/;

/** Series that lie within no other. */
const OUTERMOST = /^(part|book|schedule|exhibit|annex|appendix|signatures|部分|编|篇)/;
/** Series that lie only within others of their like, never within a heading that just looks large. */
const MAIN = /^(title|chapter|article|item|章|条)/;

/** Equal for numbers of one series, such as 1.2 and 4.1. */
function numberingOf(text: string): { series: string; telling: boolean } {
  if (/^signatures?$/i.test(text)) return { series: "signatures", telling: false };
  const division = DIVISION.exec(text);
  if (division) return { series: `${division[1]?.toLowerCase()}${division[0].split(".").length}`, telling: true };
  const chinese = CHINESE_DIVISION.exec(text);
  if (chinese) return { series: chinese[1] ?? "、", telling: true };
  const decimal = DECIMAL.exec(text);
  if (decimal) return { series: decimal[0].replace(/\d+/g, "1"), telling: true };
  const series = (ENUMERATOR.exec(text)?.[0] ?? "")
    .replace(/\d+/, "1")
    .replace(/[a-z]/, "a")
    .replace(/[A-Z]+/, "A");
  return { series: series.replace(/\p{Lo}+/u, "一"), telling: false };
}

const isCapitals = (text: string): boolean => /\p{Lu}{3}/u.test(text) && !/\p{Ll}/u.test(text);

function standsOut(text: string, look: Look, bodySize: number): boolean {
  if (text.length > MAX_HEADING_LENGTH || text.includes("\n") || !/\p{L}{2}/u.test(text)) return false;
  // A clause that goes on, or a line of a contents page.
  if (/([,;，；。]|\.{4} ?\d+)$/.test(text)) return false;
  // A remark, or a heading printed again on a later page.
  if (/^\([^)]{4,}\)$|\bcontinued\)?$/i.test(text)) return false;
  const { telling } = numberingOf(text);
  if (look.bold || (look.size ?? 0) >= bodySize * LARGER) return telling || !/[.:：]$/.test(text);
  return (
    text.length <= MAX_PLAIN_HEADING_LENGTH &&
    (!/[.:：]$/.test(text) || (telling && isCapitals(text))) &&
    (telling || isCapitals(text) || look.underlined === true || (look.italic === true && /^\p{Lu}/u.test(text)))
  );
}

function bodySizeOf(looks: Map<FlowItem, Look>): number {
  const lengths = new Map<number, number>();
  for (const [{ text }, { size }] of looks) if (size) lengths.set(size, (lengths.get(size) ?? 0) + text.length);
  return [...lengths].sort((a, b) => b[1] - a[1])[0]?.[0] ?? Number.POSITIVE_INFINITY;
}

interface OpenHeading {
  style: string;
  size: number;
  isDivision: boolean;
}

/** How many of the open headings a new one lies within. */
function depthOf({ style, size, isDivision }: OpenHeading, open: OpenHeading[]): number {
  const seen = open.findIndex((entry) => entry.style === style);
  if (seen >= 0) return seen;
  if (OUTERMOST.test(style)) return 0;
  const divisions = open.findLastIndex((entry) => entry.isDivision) + 1;
  const outranked = open.findIndex((entry, depth) => depth >= divisions && (isDivision || entry.size < size));
  return outranked >= 0 ? outranked : open.length;
}

/**
 * Finds the headings of a document whose author only made them bold, large or numbered.
 * A style seen before returns to its level; a new one nests, unless its type is larger.
 */
export function inferHeadings(items: FlowItem[], looks: Map<FlowItem, Look>): FlowItem[] {
  const declared = items.filter((item) => item.kind === "heading");
  if (new Set(declared.map(({ text }) => text)).size >= MIN_HEADINGS) return items;
  const bodySize = bodySizeOf(looks);
  const candidates = new Set(
    [...looks].filter(([{ text }, look]) => standsOut(text, look, bodySize)).map(([item]) => item),
  );
  // A heading leads to something: lines that stand out all alike, one after another, are a list or an address.
  const isPlainList = (index: number, series: string): boolean =>
    [items[index - 1], items[index + 1]].some(
      (other) => other && candidates.has(other) && !looks.get(other)?.bold && numberingOf(other.text).series === series,
    );

  const base = declared.length === 1 ? (declared[0]?.level ?? 0) : 0;
  const open: OpenHeading[] = [];
  let found = 0;
  const outlined = items.map((item, index): FlowItem => {
    const look = looks.get(item);
    if (!look || !candidates.has(item) || index === items.length - 1) return item;
    const { series, telling } = numberingOf(item.text);
    const size = look.size ?? 0;
    if (!look.bold && size <= bodySize && isPlainList(index, series)) return item;
    const isDivision = OUTERMOST.test(series) || MAIN.test(series);
    const style =
      telling || isDivision
        ? series
        : JSON.stringify([series, size, !look.bold, !look.italic, !look.centered, isCapitals(item.text)]);
    const heading = { style, size, isDivision };
    open.length = depthOf(heading, open);
    open.push(heading);
    found++;
    return { kind: "heading", text: item.text, level: base + open.length, pages: item.pages, boxes: [] };
  });
  return found >= MIN_HEADINGS ? outlined : items;
}

/** What two stretches of one paragraph have in common. */
export function commonLook(a: Look | undefined, b: Look): Look {
  if (!a) return b;
  return {
    bold: a.bold && b.bold,
    italic: a.italic && b.italic,
    underlined: a.underlined && b.underlined,
    centered: a.centered,
    size: a.size && b.size && Math.min(a.size, b.size),
  };
}
