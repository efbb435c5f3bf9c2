import { DeepreadError, messageOf } from "@deepread/core";
import { fold, type Span, unfoldSpans } from "../analysis/fold.ts";
import { gramsOfPhrase, UNSPACED } from "./grams.ts";

/** Every match in a text, whatever its case, in time linear in the text. */
export type Matcher = (text: string) => Span[];

/** Matching slows with the size of the compiled pattern, and repetition can make even a short pattern large. */
const LARGEST_PROGRAM = 2000;

const SPECIAL = /[\\^$.*+?()[\]{}|/]/g;

/**
 * Places where writers differ on whether to leave a space: "§ 14 (c)", "No. 5", "$ 40", "5 %", "第 14 条". Each must
 * also end a word for `gramsOfPhrase`.
 */
const LOOSE_JOINT = new RegExp(
  String.raw`(?<=[§¶(\p{Sc}${UNSPACED}])|(?=[§¶()%\p{Sc}${UNSPACED}])|(?<=\p{L}\.)(?= ?\d)`,
  "uy",
);

/** All that `find` needs to look for one pattern. */
export interface Pattern {
  matcher: Matcher;
  /** Any text that matches has all of these. */
  grams: number[];
}

export const literalPattern = (phrase: string): Pattern => ({
  matcher: literalMatcher(phrase),
  grams: gramsOfPhrase(phrase),
});

export const regexPattern = async (source: string): Promise<Pattern> => ({
  matcher: await regexMatcher(source),
  grams: [],
});

const spansOf = (text: string, pattern: RegExp): Span[] =>
  text.search(pattern) < 0
    ? []
    : Array.from(text.matchAll(pattern), ({ 0: found, index }) => ({ start: index, end: index + found.length }));

const escaped = (text: string): string => text.replace(SPECIAL, "\\$&");

function literalMatcher(phrase: string): Matcher {
  // Folding leaves nothing of a soft hyphen or a lone accent, so such a phrase is looked for as it is.
  if (!fold(phrase).trim()) return (text) => spansOf(text, new RegExp(escaped(phrase.trim()), "gu"));
  const pattern = new RegExp(phraseSource(phrase), "gu");
  return (text) => {
    const spans = spansOf(fold(text), pattern);
    return spans.length > 0 ? unfoldSpans(text, spans) : spans;
  };
}

/** An expression for the folded phrase in folded text. */
function phraseSource(phrase: string): string {
  const folded = fold(phrase).trim().replace(/\s+/g, " ");
  const isLoose = (position: number): boolean => {
    LOOSE_JOINT.lastIndex = position;
    return LOOSE_JOINT.test(folded);
  };
  return Array.from(folded.matchAll(/( ?)(\S)/gu), ({ 1: gap, 2: character = "", index }) => {
    if (index === 0) return escaped(character);
    if (gap) return `\\s${isLoose(index) || isLoose(index + 1) ? "*" : "+"}${escaped(character)}`;
    // A line break parts the items of a list and the rows of a table, so it is never taken for no space at all.
    return `${isLoose(index) ? " *" : ""}${escaped(character)}`;
  }).join("");
}

/** RE2 never backtracks, so no pattern can stall a worker. */
async function regexMatcher(source: string): Promise<Matcher> {
  const { RE2JS } = await import("re2js");
  let pattern: InstanceType<typeof RE2JS>;
  try {
    pattern = RE2JS.compile(RE2JS.translateRegExp(source), RE2JS.CASE_INSENSITIVE | RE2JS.MULTILINE);
  } catch (error) {
    const advice = "The syntax is RE2's: no lookaround and no backreferences.";
    throw new DeepreadError("invalid_request", `The pattern is not valid (${messageOf(error)}). ${advice}`);
  }
  if (pattern.programSize() > LARGEST_PROGRAM) {
    throw new DeepreadError("invalid_request", "The pattern is too large. Use smaller counts of repetition.");
  }
  return (text) => {
    const spans: Span[] = [];
    if (!pattern.test(text)) return spans;
    const matcher = pattern.matcher(text);
    while (matcher.find())
      if (matcher.end() > matcher.start()) spans.push({ start: matcher.start(), end: matcher.end() });
    return spans;
  };
}
