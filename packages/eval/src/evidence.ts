import type { ShownPassage } from "@deepread/core";
import type { Evidence, Gold } from "./gold.ts";
import { mean } from "./statistics.ts";

/** Texts are compared by runs of this many letters, which survive other spacing and another order of cells. */
const RUN_LENGTH = 6;
const NEEDED_SHARE = 0.7;
/** A label this long on a known page is most of that page, of which the answer needs a part. */
const PAGE_LABEL = { characters: 600, neededShare: 0.3 };
/** Where only a page is labelled, this many letters of it have to be shown. */
const LETTERS_OF_A_PAGE = 100;
/** Each page touched costs this much of a budget, or a snippet from every page would find everything. */
const TOKENS_PER_PAGE = 160;
const LETTERS_PER_TOKEN = 4;
const HAN = /\p{Script=Han}/u;

const lettersOf = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/**
 * The share of a question's evidence that stands in what was shown, or in its first `budget` tokens.
 * Null when none is labelled. `whole` names documents that were shown whole.
 */
export function recallOf(
  gold: Gold,
  shown: ShownPassage[],
  { budget = Infinity, whole = [] }: { budget?: number; whole?: string[] } = {},
): number | null {
  const read = readWithin(shown, budget);
  const pages = new Set(read.flatMap(({ doc_name, pages }) => pages.map((page) => `${page} ${doc_name}`)));
  const affordable = new Set([...pages].slice(0, Math.floor(budget / TOKENS_PER_PAGE)));

  return mean(
    gold.evidence.map((evidence) => {
      const { doc, page } = evidence;
      if (doc === null ? whole.length > 0 : whole.includes(doc)) return true;
      const there = read.filter(
        ({ doc_name, pages }) => (doc ?? doc_name) === doc_name && (page === null || pages.includes(page)),
      );
      const letters = there.map(({ text }) => text).join("");
      const needed = neededText(evidence, gold.answer);
      if (!needed) {
        return (
          letters.length >= LETTERS_OF_A_PAGE && there.some(({ doc_name }) => affordable.has(`${page} ${doc_name}`))
        );
      }
      const isPageLong = page !== null && needed.length > PAGE_LABEL.characters;
      return shareHeld(lettersOf(needed), letters) >= (isPageLong ? PAGE_LABEL.neededShare : NEEDED_SHARE);
    }),
  );
}

/** As letters and digits alone, so that no format pays for its spaces or its tables' bars. */
function readWithin(shown: ShownPassage[], budget: number): ShownPassage[] {
  const read: ShownPassage[] = [];
  let room = budget * LETTERS_PER_TOKEN;
  for (const passage of shown) {
    if (room <= 0) break;
    const letters = lettersOf(passage.text);
    let end = 0;
    for (; end < letters.length && room > 0; end++) room -= HAN.test(letters.charAt(end)) ? LETTERS_PER_TOKEN : 1;
    read.push({ ...passage, text: letters.slice(0, end) });
  }
  return read;
}

/** Without a page, labels are whole paragraphs. One sentence is enough if it holds the answer word for word. */
function neededText({ page, text }: Evidence, answer: string): string | null {
  if (page !== null || text === null || /^(.?|yes|no)$/i.test(answer)) return text;
  return text.split(/(?<=[.!?] |[。！？])/).find((sentence) => sentence.includes(answer)) ?? text;
}

function shareHeld(needed: string, shown: string): number {
  const starts = Array.from({ length: Math.max(needed.length - RUN_LENGTH, 0) + 1 }, (_, start) => start);
  return mean(starts.map((start) => shown.includes(needed.slice(start, start + RUN_LENGTH)))) ?? 0;
}
