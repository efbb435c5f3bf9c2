import { estimateTokens, type FlowItem } from "@deepread/core";
import { type Nestable, nest } from "./nest.ts";
import { parseNumbering } from "./numbering.ts";
import { linkSeries, runsOf, settleNumbers } from "./series.ts";
import { isCaption, isContinuation, isLabel, readsAsTitle } from "./wording.ts";

interface Entry extends Nestable {
  item: FlowItem;
  /** 0 for a paragraph that may be a heading which the tool missed. */
  level: number;
}

/** One slip is the author's; levels that are at odds with this share of the numbers are a tool's. */
const CONTRADICTED_SHARE = 0.05;
/** A missed heading is one line. */
const LONGEST_MISSED_TOKENS = 50;

/**
 * OCR tools mark headings with one level, or with levels that follow the size of the type. Where the declared levels
 * contradict the numbering, the numbering decides. Otherwise the items are returned as they are.
 */
export function renest(items: FlowItem[]): FlowItem[] {
  const entries = settleNumbers(items.flatMap(entryOf));
  const declared = entries.filter(({ level }) => level > 0);
  if (!contradictsNumbering(declared)) return items;

  const missed = missedHeadings(entries);
  const isNoHeading = ({ text, numbering }: Entry): boolean =>
    isCaption(text) || isContinuation(text) || (!numbering && isLabel(text));
  const headings = entries.filter((entry) => (entry.level > 0 ? !isNoHeading(entry) : missed.has(entry)));
  const [first] = headings;
  if (first && !first.numbering) first.isTitle = true;
  const depths = nest(headings);
  const levels = new Map(headings.map(({ item }, index) => [item, depths[index]]));
  return items.map((item): FlowItem => {
    const { text, pages, boxes } = item;
    const level = levels.get(item);
    if (level) return { kind: "heading", text, level, pages, boxes };
    return item.kind === "heading" ? { kind: "text", text, pages, boxes } : item;
  });
}

function entryOf(item: FlowItem): Entry[] {
  const { kind, text } = item;
  const isLine =
    (kind === "text" || kind === "list") && !text.includes("\n") && estimateTokens(text) <= LONGEST_MISSED_TOKENS;
  const numbering = isLine || kind === "heading" ? parseNumbering(text) : undefined;
  // "A Note on Terms" is not appendix A.
  const isArticle = numbering?.mark === "" && /^[AI] /.test(text);
  if (kind !== "heading" && (!numbering || isArticle)) return [];
  const level = item.kind === "heading" ? item.level : 0;
  const style =
    numbering && !isArticle ? { numbering, look: "numbered", emphasis: 0 } : { look: `${level}`, emphasis: -level };
  return [{ item, text, level, face: "", size: 1, ...style }];
}

function contradictsNumbering(headings: Entry[]): boolean {
  const { previous, parent } = linkSeries(headings, () => true);
  const open: Entry[] = [];
  let contradictions = 0;
  for (const heading of headings) {
    let closed: Entry | undefined;
    while ((open.at(-1)?.level ?? 0) >= heading.level) closed = open.pop();
    const [above, before] = [parent.get(heading), previous.get(heading)];
    const rival = closed?.numbering && closed.numbering.scheme !== heading.numbering?.scheme;
    if ((above && !open.includes(above)) || (before && rival)) contradictions++;
    open.push(heading);
  }
  const links = new Set([...previous.keys(), ...parent.keys()]).size;
  const isFlat = new Set(headings.slice(1).map(({ level }) => level)).size === 1;
  return contradictions >= (isFlat ? 1 : Math.max(2, CONTRADICTED_SHARE * links));
}

/** Short numbered paragraphs in a series that is mostly headings. */
function missedHeadings(entries: Entry[]): Set<Entry> {
  const isWorded = ({ level, numbering }: Entry): boolean =>
    level > 0 || (numbering !== undefined && readsAsTitle(numbering.title) && !/\s\d+$|\|/.test(numbering.title));
  const numbered = entries.filter((entry) => entry.numbering && isWorded(entry));
  const runs = runsOf(
    numbered,
    linkSeries(numbered, () => true),
  );
  const isHeadings = (run: Entry[]): boolean => 2 * run.filter(({ level }) => level > 0).length >= run.length;
  return new Set(runs.filter(isHeadings).flat());
}
