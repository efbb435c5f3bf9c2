/** Scripts without spaces between words, or with particles joined to them, are matched by characters and their pairs. */
const CJK = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}ー`;
/** These scripts have no spaces either, but too few letters for pairs to mean much. ICU splits them by dictionary. */
const SOUTHEAST_ASIAN = String.raw`\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}`;
const LETTER = String.raw`[[\p{L}\p{M}\p{N}]--[${CJK}${SOUTHEAST_ASIAN}]]`;

const RUN = new RegExp(
  String.raw`([${CJK}]+)|([${SOUTHEAST_ASIAN}]+)|(\d+(?:[.,]\d+)+)|${LETTER}+(?:&${LETTER}{1,2}(?!${LETTER}))?`,
  "gv",
);
const INVISIBLE = /[\u00ad\u200b-\u200d\u2060\ufeff]/g;
const POSSESSIVE = /(?<=[\p{L}\p{N}])['’]s(?![\p{L}\p{N}])/giu;
const PART_OF_CODE = /\d{2,}|\p{L}{2,}|(?<!\p{L})\p{L}\d(?=\d{4}$|\D|$)/gu;

/** Anything longer is a hash or encoded data, which its first characters identify well enough. */
const LONGEST_WORD = 48;
/** Most words need none of the care that the others get. */
const COMMON_WORD = new RegExp(`^[a-z]{1,${LONGEST_WORD}}$`);

export interface Word {
  /** In lower case. */
  text: string;
  /** `letters` is stemmed and `exact` is not. A `character` is a single Chinese, Japanese or Korean one. */
  kind: "letters" | "exact" | "character";
  /** Written in capitals, as "IT", "WHO" and the letter of "Class A" are. */
  capitals?: boolean;
  /** Chinese, Japanese or Korean. */
  unspaced?: boolean;
}

export const isYear = (term: string): boolean => /^(19|20)\d\d$/.test(term);

let segmenter: Intl.Segmenter | undefined;

export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  const plain = text.normalize("NFKC").replace(INVISIBLE, "").replace(POSSESSIVE, "");
  // `matchAll` is much slower, since it copies the expression for each text.
  RUN.lastIndex = 0;
  for (let match = RUN.exec(plain); match; match = RUN.exec(plain)) {
    const { 0: run, 1: cjk, 2: southeastAsian, 3: number, index } = match;
    if (cjk) addCharacters(words, cjk);
    else if (southeastAsian) addSegments(words, southeastAsian);
    else if (number) addNumber(words, number);
    else if (run.length === 1 && isLetterLabel(plain, index))
      words.push({ text: run.toLowerCase(), kind: "letters", capitals: true });
    else if (COMMON_WORD.test(run)) words.push({ text: run, kind: "letters", capitals: false });
    else addSpelled(words, run.slice(0, LONGEST_WORD).replace("&", ""));
  }
  return words;
}

/** The letter in "Exhibit A" or "Annexe D" is not a stop word. "I" is excluded, since the pronoun is a capital too. */
const isLetterLabel = (text: string, index: number): boolean =>
  /^\p{L} [A-HJ-Z]$/u.test(text.slice(Math.max(index - 2, 0), index + 1));

function addCharacters(words: Word[], run: string): void {
  let previous = "";
  for (const character of run) {
    if (previous) words.push({ text: previous + character, kind: "exact", unspaced: true });
    words.push({ text: character, kind: "character", unspaced: true });
    previous = character;
  }
}

function addSegments(words: Word[], run: string): void {
  segmenter ??= new Intl.Segmenter("th", { granularity: "word" });
  for (const { segment, isWordLike } of segmenter.segment(run)) {
    if (isWordLike) words.push({ text: segment.slice(0, LONGEST_WORD), kind: "exact" });
  }
}

/** 1,234.5 and 1234.5 are one number; 31.12.2023 holds a year, and 2019,2020 two. */
function addNumber(words: Word[], number: string): void {
  const text = number.replace(/,(?=\d{3}(?!\d))/g, "").replace(/[.,]/g, "_");
  words.push({ text: text.slice(0, LONGEST_WORD), kind: "exact" });
  const parts = text.slice(0, LONGEST_WORD).split("_");
  const years = parts.filter(isYear);
  const isDecimal = parts.length <= 2 && years.length < 2;
  if (!isDecimal) for (const year of years) words.push({ text: year, kind: "exact" });
}

/** A mix of letters and digits, such as FY2023 or Q22023, is indexed both whole and in parts. */
function addSpelled(words: Word[], run: string): void {
  const text = run.toLowerCase().toWellFormed();
  if (!/\d/.test(text)) {
    words.push({ text, kind: "letters", capitals: run.length > 1 && run !== text && run === run.toUpperCase() });
    return;
  }
  words.push({ text, kind: "exact" });
  for (const part of text.match(PART_OF_CODE) ?? []) {
    if (part !== text) words.push({ text: part, kind: /\d/.test(part) ? "exact" : "letters" });
  }
  const shortYear = /^fy(\d\d)$/.exec(text);
  if (shortYear) words.push({ text: `20${shortYear[1]}`, kind: "exact" });
}
