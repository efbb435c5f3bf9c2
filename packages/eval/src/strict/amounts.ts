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
const WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");

const SCALE = SCALES.map(([words]) => words).join("|");
const CURRENCY = "(?:[$€£¥]|usd|eur|gbp)";
const AMOUNT = new RegExp(
  String.raw`(?<![a-z\d.,])(?<before>(?:[-−(]|${CURRENCY} ?){0,3})` +
    String.raw`(?<digits>(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+|(?:${WORDS.join("|")})\b)` +
    String.raw`(?:\)? ?(?<scale>${SCALE})(?![a-z]))?`,
  "g",
);
/** These number a place or a time of day, and are no amount. */
const PLACE = /\b(?:pages?|pp?\.?|sections?|tables?|figures?|notes?|items?) ?\d+(?:\.\d+)*|\d+(?::\d\d)+/g;

/** A rounder answer than the gold one may be off by this share of it. */
const ROUNDER_SHARE = 0.01;
/** From here up, "$382.00" is a whole number formatted as money. */
const LEAST_FORMATTED = 100;
const FALL = /decreas|declin|drop|fell|loss|negative|lower|down|shr[aiu]nk|reduc|outflow|减少|下降/i;

const scaleOf = (word: string | undefined): number | undefined =>
  SCALES.find(([words]) => new RegExp(`^(?:${words})$`).test(word ?? ""))?.[1];

const plain = (text: string): string => text.normalize("NFKC").toLowerCase();

export function amountsIn(text: string): Amount[] {
  return Array.from(plain(text).replace(PLACE, " ").matchAll(AMOUNT), ({ groups }) => {
    const { before = "", digits = "", scale } = groups ?? {};
    const size = WORDS.includes(digits) ? WORDS.indexOf(digits) : Number(digits.replaceAll(",", ""));
    const isFormatted = size >= LEAST_FORMATTED && digits.endsWith(".00");
    return {
      size,
      step: isFormatted ? 1 : 10 ** -(digits.split(".")[1]?.length ?? 0),
      scale: scaleOf(scale),
      sign: /[-−]/.test(before) ? "minus" : before.includes("(") ? "bracketed" : "plus",
    };
  });
}

/** The amount that a gold answer is, if it is nothing else. */
export function soleAmount(gold: string): Amount | undefined {
  const [amount, another] = amountsIn(gold);
  const rest = plain(gold).replace(AMOUNT, "");
  return !another && /^[\s.)x元]*$/.test(rest) ? amount : undefined;
}

/** The scale in which a question, or its unit, wants its answer: "in USD millions". */
export const scaleAsked = (text: string): number | undefined =>
  scaleOf(/(?<![\d.] ?)\b(?:thousand|million|billion|percent)(?=s?\b)/.exec(plain(text))?.[0]);

export function statesAmount(answer: string, gold: Amount, asked: number | undefined): boolean {
  const goldScale = gold.scale ?? asked;
  const amounts = amountsIn(answer);
  return amounts.some((given) => {
    const signsAgree = gold.sign === "plus" ? given.sign !== "minus" : given.sign !== "plus" || FALL.test(answer);
    // Among other numbers, a bare one is not the percentage.
    const isBare = given.scale === undefined && (gold.scale !== PERCENT || amounts.length === 1);
    if (!signsAgree) return false;
    if ((isBare || goldScale === undefined) && isNear(given, gold, 1)) return true;
    // 37% is not a count that rounds to 0.
    const isShareOfCount = given.scale === PERCENT && goldScale !== PERCENT && gold.step >= 1;
    return !isShareOfCount && isNear(given, gold, (given.scale ?? 1) / (goldScale ?? 1));
  });
}

function isNear(given: Amount, gold: Amount, factor: number): boolean {
  const margin = Math.max(gold.step / 2, Math.min((given.step * factor) / 2, gold.size * ROUNDER_SHARE));
  return Math.abs(given.size * factor - gold.size) <= margin * (1 + 1e-9);
}
