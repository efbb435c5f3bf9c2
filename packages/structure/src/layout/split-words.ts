import type { PositionedPage } from "@deepread/core";

/** A word, and one or two letters after it that end a phrase: "Balance Shee t", "Busines s.", "PART II I". */
const SPLIT_END = /\b(?:([A-Za-z][a-z]{2,}) ([a-z]{1,2})|([A-Z]{3,}) ([A-Z])|(PART [IV]{1,2}) ([IV]))(?=[.:]?$|,)/;
const SHORT_WORDS = /^(?:an|as|at|be|by|do|if|in|is|it|me|no|of|on|or|so|to|up|us|we)$/;
/** A few such endings may be variables or labels. */
const MIN_CASES = 3;

/**
 * Some converters of web pages set a link's target, which stands inside a heading's last word, as a space.
 * Closes those gaps in bold text, where the document elsewhere has the word whole.
 */
export function withSplitWordsMended(pages: PositionedPage[]): PositionedPage[] {
  const runs = pages.flatMap((page) => page.runs);
  const suspects = runs.flatMap((run) => {
    const match = run.bold && !run.italic ? SPLIT_END.exec(run.text) : null;
    const [head, tail] = match?.slice(1).filter(Boolean) ?? [];
    return head && tail && !SHORT_WORDS.test(tail) ? [{ run, split: `${head} ${tail}`, whole: head + tail }] : [];
  });
  if (suspects.length < MIN_CASES) return pages;

  const text = runs.map((run) => run.text).join(" ");
  const known = new Set([...new Set(suspects.map(({ whole }) => whole))].filter((word) => occurs(word, text)));
  const mended = new Map(
    suspects
      .filter(({ whole }) => known.has(whole))
      .map(({ run, split, whole }) => {
        const at = run.text.lastIndexOf(split);
        return [run, { ...run, text: run.text.slice(0, at) + whole + run.text.slice(at + split.length) }];
      }),
  );
  if (mended.size < MIN_CASES) return pages;
  return pages.map((page) => ({ ...page, runs: page.runs.map((run) => mended.get(run) ?? run) }));
}

/** `word` is letters and spaces only. */
const occurs = (word: string, text: string): boolean => new RegExp(`\\b${word}\\b`, "i").test(text);
