import type { CellDetail } from "@deepread/core";
import { NO_REPLY } from "@deepread/reader/loop/conclude";
import { parseReply } from "@deepread/reader/verify/reply";
import type { Gold } from "../gold.ts";
import { soleAmount, statesAmount } from "./amounts.ts";

/** What a model said, without its citations: a quotation that holds the gold answer is not an answer. */
export interface Said {
  prose: string;
  value: CellDetail["value"];
  refused: boolean;
}

/** Longer gold texts can be put in too many ways for code to tell. */
const SHORT_WORDS = 5;
const WIDE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;
/** Characters of Chinese or Japanese that make about a word. */
const WIDE_PER_WORD = 2;
const ARTICLES = /^(a|an|the)$/;
const ISO_DATE = /^\d{4}(-\d\d){0,2}$/;
const YES_OR_NO = /^[\s*_#>]*(?:(?:the )?answer(?: is)?[\s:*]*)?(yes|no|true|false)(?![\p{L}\d/-])/iu;

/** Undefined when no model answered. */
export function saidIn({ outcome, answer, value }: Pick<CellDetail, "outcome" | "answer" | "value">): Said | undefined {
  if (answer === null || outcome === "evidence_only" || answer.startsWith(NO_REPLY)) return undefined;
  // A value that was asked for is already taken out, so a line that looks like one is part of the answer.
  const { prose, notFound } = parseReply(answer, { withValue: false });
  return outcome === "unreadable" && !notFound ? undefined : { prose: prose.trim(), value, refused: notFound };
}

/** Words between single spaces. A wide character is a word, since no space says where those end. */
function wordsOf(text: string, articles: RegExp): string {
  const words = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/(?<=\d),(?=\d{3})|['’]/g, "")
    .replace(WIDE, " $& ")
    .match(/\d+(?:\.\d+)+|[\p{L}\p{M}\p{N}]+|(?<=\b\p{L})[+#]+/gu);
  const telling = words?.filter((word) => !articles.test(word));
  return ` ${(telling?.length ? telling : (words ?? [text])).join(" ")} `;
}

const normalised = (text: string): string => wordsOf(text, ARTICLES);

function statesText(given: string, wanted: string): boolean {
  // The letter of "Class A" is no article.
  const articles = /\S\s+A\b/.test(wanted) ? /^(an|the)$/ : ARTICLES;
  return wordsOf(given, articles).includes(wordsOf(wanted, articles));
}

/** The members of a list, written as JSON, as Python prints it, or between semicolons; else the one text. */
function membersOf(answer: string): string[] {
  const quoted = /^\[\s*["'].*\]$/s.test(answer) && answer.match(/(?<=[[,]\s*)(["']).*?\1(?=\s*[,\]])/gs);
  const members = quoted ? quoted.map((member) => member.slice(1, -1)) : answer.split(/[;；、]/);
  const filled = members.map((member) => member.trim()).filter(Boolean);
  return filled.length > 0 ? filled : [answer];
}

function polarityOf(text: string): boolean | undefined {
  const word = YES_OR_NO.exec(text)?.[1];
  return word === undefined ? undefined : /yes|true/i.test(word);
}

const isYesOrNo = (answer: string): boolean => /^(yes|no|true|false)\.?$/i.test(answer);

function isShort(text: string): boolean {
  const wide = text.match(WIDE)?.length ?? 0;
  return normalised(text).trim().split(" ").length - wide + wide / WIDE_PER_WORD <= SHORT_WORDS;
}

/** Whether a right answer can be expected to pass the strict check. */
export const isCheckable = ({ answerable, answer, asked }: Gold): boolean =>
  !answerable || asked.choices !== undefined || membersOf(answer).every(isShort);

export function isStrictlyRight({ answerable, answer, asked }: Gold, said: Said | undefined): boolean {
  if (!said) return false;
  if (!answerable || said.refused) return !answerable && said.refused;
  // A typed value is the answer, whatever the words around it say, unless it cannot be written as the gold one is.
  const isInWords = asked.type === "text" || (asked.type === "date" && !ISO_DATE.test(answer));
  const given = said.value === null || isInWords ? said.prose : textOfValue(said.value);
  const isChosen = said.value !== null && asked.choices?.includes(answer);
  if (isYesOrNo(answer) && !isChosen) return polarityOf(given) === polarityOf(answer);

  const wanted = asked.choices?.includes(answer) ? [answer] : membersOf(answer);
  if (asked.choices) return namesChoices(given, wanted, asked.choices);
  return wanted.every((member) => {
    const amount = soleAmount(member);
    return amount ? statesAmount(given, amount, asked) : statesText(given, member);
  });
}

const textOfValue = (value: Said["value"]): string =>
  typeof value === "object" && value !== null ? Object.values(value).map(textOfValue).join("; ") : String(value);

/** Exactly the wanted choices. Longer ones are taken out first, so that "not renewable" does not name "renewable". */
function namesChoices(given: string, wanted: string[], choices: string[]): boolean {
  let rest = normalised(given);
  const named = new Set<string>();
  for (const choice of choices.map(normalised).sort((a, b) => b.length - a.length)) {
    if (rest.includes(choice)) named.add(choice);
    rest = rest.replaceAll(choice, " ; ");
  }
  return named.symmetricDifference(new Set(wanted.map(normalised))).size === 0;
}
