import type { Gold } from "../gold.ts";

/** A number as it is written. */
export interface Amount {
  /** Without its sign. */
  size: number;
  /** The place of its last digit. */
  step: number;
  /** What a word such as "million" or "%" multiplies it by. */
  scale: number | undefined;
  /** Brackets mean a loss in accounts, and nothing in prose. */
  sign: "plus" | "minus" | "bracketed";
}

const PERCENT = 0.01;
const SCALES: [string, number][] = [
  ["%|percent(?:age points?)?|per cent", PERCENT],
  ["thousands?|k", 1e3],
  ["millions?|mm|mn|m", 1e6],
  ["billions?|bn|b", 1e9],
  ["trillions?", 1e12],
  ["[万萬]", 1e4],
  ["[亿億]", 1e8],
];
const ONES = "one two three four five six seven eight nine".split(" ");
const TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(" ");
const WORDS = ["zero", ...ONES, ...TEENS];
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const BELOW_HUNDRED = `(?:(?:${TENS.join("|")})(?:[- ](?:${ONES.join("|")}))?|${WORDS.join("|")})`;
const BELOW_THOUSAND = `${BELOW_HUNDRED}(?: hundred(?:(?: and)? ${BELOW_HUNDRED})?)?`;
const SPELLED = `${BELOW_THOUSAND}(?: thousand(?: and)? ${BELOW_THOUSAND})?`;

const SCALE = SCALES.map(([words]) => words).join("|");
const CURRENCY = "(?:[$€£¥]|usd|eur|gbp)";
const AMOUNT = new RegExp(
  String.raw`(?:(?<![a-z\d.,])|(?<=\bfy))(?<before>(?:[-−–(]|${CURRENCY} ?){0,3})` +
    String.raw`(?<digits>(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+|${SPELLED}\b)` +
    String.raw`(?:\)? ?(?<scale>${SCALE})(?![a-z]))?`,
  "g",
);
/** What may stand around a gold number without making it a text. */
const TRIMMINGS = /^(?:[\s.)x元$€£¥]|us\$|usd|eur|gbp|rmb|(?:dollar|euro)s?|人民币)*$/;

const PLACES = "page|section|table|figure|note|item";
/** These number a place, and are no amount unless a place was asked for. */
const PLACE = new RegExp(String.raw`\b(?:(?:${PLACES})s?|pp?\.?) ?\d+(?:\.\d+)*`, "g");
const ASKS_FOR_PLACE = new RegExp(
  String.raw`\b(?:(?:which|what) (?:${PLACES})s?|(?:${PLACES}) numbers?|list (?:all )?(?:the )?pages)\b`,
  "i",
);
/** A citation outside square brackets, or a time of day. */
const COORDINATE_OR_TIME = /\b\w+:\d+:\d+(?:-\d+)?|\d+(?::\d\d)+/g;
const LIST_MARKER = /^[ *#]*\d{1,2}[.)](?=[ *]+\S)/gm;

/** A rounder answer than the gold one may be off by this share of it. */
const ROUNDER_SHARE = 0.01;
/** From here up, "$382.00" is a whole number formatted as money. */
const LEAST_FORMATTED = 100;
/** From here up, a gold number may be written out in full although millions were asked for. */
const LEAST_IN_FULL = 1e6;
const FALL = /decreas|declin|drop|fell|loss|negative|\blower|\bdown|shr[aiu]nk|reduc|outflow|减少|下降/i;

const scaleOf = (word: string | undefined): number | undefined =>
  SCALES.find(([words]) => new RegExp(`^(?:${words})$`).test(word ?? ""))?.[1];

/** A comma before three digits parts thousands; before one or two it is the decimal sign of much of Europe. */
const DECIMAL_COMMA = /(?<![\d.,])(\d{1,3}(?:\.\d{3})+|\d+),(\d\d?)(?!\d|,\d)/g;

const plain = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(DECIMAL_COMMA, (_, whole: string, fraction: string) => `${whole.replaceAll(".", "")}.${fraction}`);

/** One line that starts with "2." is an answer; several are a list. */
const withoutListMarkers = (text: string): string =>
  (text.match(LIST_MARKER)?.length ?? 0) > 1 ? text.replace(LIST_MARKER, " ") : text;

const sizeOfGroup = (spelled: string): number =>
  spelled.split(/[- ]/).reduce((size, word) => {
    if (word === "and") return size;
    if (word === "hundred") return size * 100;
    return size + (TENS.includes(word) ? 20 + 10 * TENS.indexOf(word) : WORDS.indexOf(word));
  }, 0);

const sizeOfWords = (spelled: string): number =>
  spelled.split(" thousand ").reduce((size, group) => size * 1000 + sizeOfGroup(group), 0);

function amountsIn(text: string, withPlaces = false): Amount[] {
  const stated = withoutListMarkers(plain(text)).replace(COORDINATE_OR_TIME, " ");
  return Array.from((withPlaces ? stated : stated.replace(PLACE, " ")).matchAll(AMOUNT), ({ groups }) => {
    const { before = "", digits = "", scale } = groups ?? {};
    const size = /\d/.test(digits) ? Number(digits.replaceAll(",", "")) : sizeOfWords(digits);
    const isFormatted = size >= LEAST_FORMATTED && digits.endsWith(".00");
    return {
      size,
      step: isFormatted ? 1 : 10 ** -(digits.split(".")[1]?.length ?? 0),
      scale: scaleOf(scale),
      sign: /[-−–]/.test(before) ? "minus" : before.includes("(") ? "bracketed" : "plus",
    };
  });
}

/** The amount that a gold answer is, if it is nothing else. */
export function soleAmount(gold: string): Amount | undefined {
  const [amount, another] = amountsIn(gold);
  const rest = plain(gold).replace(AMOUNT, "");
  return !another && TRIMMINGS.test(rest) ? amount : undefined;
}

/** The scale in which a question, or its unit, wants its answer: "in USD millions". */
const scaleAsked = (text: string): number | undefined =>
  scaleOf(/(?<![\d.] ?)\b(?:thousand|million|billion|percent)(?=s?\b)/.exec(plain(text))?.[0]);

export function statesAmount(answer: string, gold: Amount, { question, unit }: Gold["asked"]): boolean {
  const asked = scaleAsked(unit ?? question);
  const goldScale = gold.scale ?? asked;
  const amounts = amountsIn(answer, ASKS_FOR_PLACE.test(question));
  return amounts.some((given) => {
    const signsAgree = gold.sign === "plus" ? given.sign !== "minus" : given.sign !== "plus" || FALL.test(answer);
    // Among other numbers, a bare one is not the percentage.
    const isBare = given.scale === undefined && (gold.scale !== PERCENT || amounts.length === 1);
    if (!signsAgree) return false;
    if ((isBare || goldScale === undefined) && isNear(given, gold, 1)) return true;
    if (isBare && asked && gold.scale && isNear(given, gold, asked / gold.scale)) return true;
    if (!gold.scale && asked && gold.size >= LEAST_IN_FULL && isNear(given, gold, given.scale ?? asked)) return true;
    // 37% is not a count that rounds to 0.
    const isShareOfCount = given.scale === PERCENT && goldScale !== PERCENT && gold.step >= 1;
    return !isShareOfCount && isNear(given, gold, (given.scale ?? 1) / (goldScale ?? 1));
  });
}

/** Whether a typed number is the gold answer's amount, whatever words go with that. Undefined unless it has just one. */
export function isAmount(value: number, answer: string, asked: Gold["asked"]): boolean | undefined {
  const [gold, ...others] = amountsIn(answer, true);
  // Contracts say it twice: "thirty (30) days".
  if (!gold || others.some(({ size }) => size !== gold.size)) return undefined;
  const { unit = "" } = asked;
  const [given] = amountsIn(String(value));
  const unitScale = scaleAsked(unit) ?? (unit && TRIMMINGS.test(plain(unit)) ? 1 : undefined);
  if (!given || !unitScale || !gold.scale || gold.scale === PERCENT) return statesAmount(String(value), gold, asked);
  // Both scales are known, so 48.2 dollars are not $48.2 million.
  return value < 0 === (gold.sign !== "plus") && isNear(given, gold, unitScale / gold.scale);
}

function isNear(given: Amount, gold: Amount, factor: number): boolean {
  const margin = Math.max(gold.step / 2, Math.min((given.step * factor) / 2, gold.size * ROUNDER_SHARE));
  return Math.abs(given.size * factor - gold.size) <= margin * (1 + 1e-9);
}
