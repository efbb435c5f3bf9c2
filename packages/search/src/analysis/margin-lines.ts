/** Decides which headers and footers are worth finding. Most repeat each other, or the text, or only count the pages. */

import type { TreeText } from "@deepread/store";
import { fold } from "./fold.ts";

/** A longer number, or one with zeros before it, may be a stamp or a contract's number. */
const SMALL = String.raw`[1-9]\d{0,2}`;
const ROMAN = "(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})";
const OF_ALL = String.raw`\s*(?:of|von|de|sur|/|页[ ,/]*共)\s*${SMALL}`;
const PAGE_NUMBER = new RegExp(
  String.raw`^[\s\p{P}]*(?:(?:page|seite|pagina|第)\s*)?(?:${SMALL}|${ROMAN})(?:${OF_ALL})?[\s\p{P}页]*$`,
  "u",
);
/** The numbers down the side of a pleading. */
const LINE_NUMBERS = new RegExp(String.raw`^${SMALL}(?:\s${SMALL}){9,}$`);
const SMALL_NUMBER_AT_AN_END = new RegExp(String.raw`^[ -]*${SMALL}(?!\d)|(?<!\d)${SMALL}[ -]*$`, "g");
const SMALL_NUMBER = new RegExp(`^${SMALL}$`);

export const mayCountPages = (term: string): boolean => SMALL_NUMBER.test(term);

const lettersAndDigits = (folded: string): string => folded.replace(/[^\p{L}\p{N}]+/gu, "");

export interface MarginLine {
  /** As `marginSection` numbers it. */
  para_idx: number;
  text: string;
  /** Lines of one series differ only in numbers that change with each page, such as a Bates stamp's. */
  series: string;
  /** Its letters and digits, folded, without a page number. */
  wording: string;
}

/** The different lines of headers and footers, without those that only number a page. */
export function marginLines({ furniture }: Pick<TreeText, "furniture">): MarginLine[] {
  const lines = [...Map.groupBy(furniture, ({ text }) => text)].flatMap(([text, printings], para_idx) => {
    const folded = fold(text);
    if (PAGE_NUMBER.test(folded) || LINE_NUMBERS.test(folded)) return [];
    const series = lettersAndDigits(printings.length > 1 ? folded : folded.replace(/\d/g, ""));
    return { para_idx, text, folded, series };
  });
  const bySeries = Map.groupBy(lines, ({ series }) => series);
  return lines.map(({ folded, ...line }) => {
    const changes = bySeries.get(line.series)?.length !== 1;
    return { ...line, wording: lettersAndDigits(changes ? folded.replace(SMALL_NUMBER_AT_AN_END, "") : folded) };
  });
}

/**
 * Gives a test of whether a line also stands in the text, as a running title does. The document's title is in no
 * passage, so it counts as text only `withTitle`.
 */
export function repeatsText(
  { sections }: Pick<TreeText, "sections">,
  withTitle = false,
): (line: MarginLine) => boolean {
  let body: string | undefined;
  const known = new Map<string, boolean>();
  return ({ wording }) => {
    body ??= sections
      .flatMap(({ title, paragraphs }, secId) => [
        secId > 0 || withTitle ? title : "",
        ...paragraphs.map(({ text }) => text),
      ])
      .map((text) => lettersAndDigits(fold(text)))
      .join("\n");
    if (!known.has(wording)) known.set(wording, body.includes(wording));
    return known.get(wording) === true;
  };
}

/** The first line of each series that says something which the text does not. */
export function marginSummary(tree: TreeText): MarginLine[] {
  const isRepeated = repeatsText(tree);
  return [...Map.groupBy(marginLines(tree), ({ series }) => series).values()].flatMap(([first]) =>
    first && !isRepeated(first) ? first : [],
  );
}
