import { DeepreadError, messageOf } from "@deepread/core";

export interface Span {
  start: number;
  end: number;
}

/** Every match in a text, whatever its case, in time linear in the text. */
export type Matcher = (text: string) => Span[];

/** Time per character grows with the compiled size, and repetition lets a short pattern compile large. */
const LARGEST_PROGRAM = 2000;

/** Typesetting varies these, and whoever types a phrase cannot know how. */
const VARIANTS = ["'’‘", '"“”„', "-‐‑–—−", "(（", ")）", ",，", ":：", "%％"];

export function literalMatcher(phrase: string): Matcher {
  const source = phrase
    .trim()
    .split(/\s+/)
    .map((word) => Array.from(word, characterPattern).join(""))
    .join(String.raw`\s+`);
  const pattern = new RegExp(source, "giu");
  return (text) =>
    text.search(pattern) < 0
      ? []
      : Array.from(text.matchAll(pattern), ({ 0: found, index }) => ({ start: index, end: index + found.length }));
}

function characterPattern(character: string): string {
  const variants = VARIANTS.find((group) => group.includes(character));
  return variants ? `[${variants}]` : character.replace(/[\\^$.*+?[\]{}|/]/, "\\$&");
}

/** RE2 never backtracks, so no pattern can stall a worker. */
export async function regexMatcher(source: string): Promise<Matcher> {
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
