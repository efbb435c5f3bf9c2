import { LETTER_BASE, letterValue, NUMBER_WORDS, plainValue, romanValue } from "./numerals.ts";

/** The number that a line begins with. */
export interface Numbering {
  /** Siblings share it: `chapter`, `章`, `1`, `1.1`, `(a)`, `I.`, `一、`. */
  scheme: string;
  /** `[2, 1]` for "2.1". "Item 1A" is `[1.01]`, and letters count from `LETTER_BASE`. */
  path: number[];
  /** Set when a word names the division, as in "Chapter 2" and "第二章". */
  named: boolean;
  /** The sign after a single number, or the word before it as printed. Two series of one scheme often differ in nothing else. */
  mark?: string;
  /** The text after the number. */
  title: string;
  /** "I" and "(i)" may also be the ninth letter; their neighbours decide. */
  asLetter?: Pick<Numbering, "scheme" | "path">;
}

/** The words that name a division, by the English one. */
const DIVISIONS: Record<string, string> = {
  part: "part|teil|partie|parte|book|volume|title|titre|título|часть",
  chapter: "chapter|kapitel|chapitre|capítulo|capitolo|hoofdstuk|глава",
  unit: "unit|module",
  week: "weeks|week",
  lesson: "lesson|lecture|session",
  article: "article|artikel|artículo|articolo|статья",
  section: "section|sec\\.|abschnitt|sección|clause|раздел|§",
  item: "items|item",
  note: "note",
  appendix: "appendix|annex|annexe|anhang|anlage|anexo|apéndice|appendice|attachment|приложение",
  exhibit: "exhibit",
  schedule: "schedule",
};
const DIVISION_OF = new Map(
  Object.entries(DIVISIONS).flatMap(([name, words]) => words.split("|").map((word) => [word.replace("\\", ""), name])),
);

const CHINESE = "[零〇一二三四五六七八九十百千]{1,7}";
const NAMED = new RegExp(
  `^(${Object.values(DIVISIONS).join("|")})\\s*((?:\\d{1,3}|(?<=\\s)(?:${NUMBER_WORDS.join("|")}|[ivxl]{1,6}|[a-z]))(?:[.-]\\d{1,3})*)([a-d])?(?![\\p{L}\\d])`,
  "iu",
);
const NAMED_CHINESE = new RegExp(`^第\\s*(${CHINESE}|\\d{1,4})\\s*(部分|[编編篇部章节節条條])`);
const CHINESE_APPENDIX = new RegExp(`^附\\s*[录錄件]?\\s*(${CHINESE}|\\d{1,2}|[A-Z](?![A-Za-z]))`);
const DOTTED =
  /^((?:\d{1,2}|[A-Z]|S\d)(?:[.．] ?\d{1,3}(?=[.．\s\p{L}]|$))+)(?![\d%])(?:[.．]|(?=[\s\p{Lu}\p{Lo}]|$))/u;
const BRACKETED = new RegExp(`^[(（]\\s*(\\d{1,2}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5}|${CHINESE})\\s*[)）]`);
const MARKED = new RegExp(
  `^(S?\\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,6}|${CHINESE})\\s?([)）、]|[.．](?!\\d(?!\\d{3})|[A-Za-z]\\.))`,
);
const BARE = /^(\d{1,2}(?=\s|\p{Lo}|$)|(?:[A-Z]|[IVX]{2,5})(?=\s+[\p{Lu}\p{Lo}]|$))/u;
const CIRCLED = /^[①-⑳]/;

export function parseNumbering(text: string): Numbering | undefined {
  for (const parse of [parseNamed, parseChinese, parseDotted, parseSingle]) {
    const numbering = parse(text);
    if (numbering?.path.every(Number.isFinite)) return numbering;
  }
  return undefined;
}

const titleAfter = (match: RegExpExecArray): string =>
  match.input.slice(match[0].length).replace(/^[\s.:：、．|–—-]+/, "");

function parseNamed(text: string): Numbering | undefined {
  // Filings converted from HTML often have a link's anchor, and so a space, inside the numeral.
  const match = NAMED.exec(text.replace(/^(part [IV]+) (?=[IV]+$)|^(section \d+\.) (?=\d\d\b)/i, "$1$2"));
  if (!match) return undefined;
  const [, word = "", number = "", suffix] = match;
  const division = DIVISION_OF.get(word.toLowerCase()) ?? word;
  const [first = "", ...others] = number.split(/[.-]/);
  const scheme = division + ".1".repeat(others.length);
  const inserted = suffix ? ((letterValue(suffix) ?? 0) - LETTER_BASE) / 100 : 0;
  const value = plainValue(first) ?? (first.length === 1 && /[^ivx]/i.test(first) ? undefined : romanValue(first));
  const letter = letterValue(first);
  const path = [(value ?? letter ?? Number.NaN) + inserted, ...others.map(Number)];
  const asLetter = value && letter ? { scheme, path: path.with(0, letter) } : undefined;
  return { scheme, path, named: true, mark: word, title: titleAfter(match), asLetter };
}

function parseChinese(text: string): Numbering | undefined {
  const match = NAMED_CHINESE.exec(text) ?? CHINESE_APPENDIX.exec(text);
  if (!match) return undefined;
  const [, number = "", scheme = "appendix"] = match;
  const path = [plainValue(number) ?? letterValue(number) ?? Number.NaN];
  return { scheme, path, named: true, title: titleAfter(match) };
}

function parseDotted(text: string): Numbering | undefined {
  const match = DOTTED.exec(text);
  if (!match) return undefined;
  const path = (match[1] ?? "").split(/[.．] ?/).map(dottedValue);
  // "2.0" is how some documents write "2".
  if (path.length === 2 && path[1] === 0) {
    return { scheme: "1", path: path.slice(0, 1), named: false, mark: ".0", title: titleAfter(match) };
  }
  return { scheme: path.map(() => "1").join("."), path, named: false, title: titleAfter(match) };
}

/** Supplements ("S1") sort after appendices. */
function dottedValue(part: string): number {
  return /^S\d/.test(part) ? 2 * LETTER_BASE + Number(part.slice(1)) : (letterValue(part) ?? Number(part));
}

function parseSingle(text: string): Numbering | undefined {
  const circled = CIRCLED.exec(text);
  if (circled) return { scheme: "①", path: [text.charCodeAt(0) - 0x245f], named: false, title: titleAfter(circled) };
  const bracketed = BRACKETED.exec(text);
  const match = bracketed ?? MARKED.exec(text) ?? BARE.exec(text);
  if (!match) return undefined;
  const [, number = "", mark = bracketed ? ")" : ""] = match;
  // A full stop, its Chinese form or nothing at all: authors and OCR mix them within one series.
  const schemeOf = (sample: string): string => (bracketed ? `(${sample})` : /[)）]/.test(mark) ? `${sample})` : sample);
  const common = { named: false, mark, title: titleAfter(match) };
  if (/\d/.test(number)) return { scheme: schemeOf("1"), path: [dottedValue(number)], ...common };
  if (!/[a-z]/i.test(number)) return { scheme: schemeOf("一"), path: [plainValue(number) ?? Number.NaN], ...common };

  const isUpper = number === number.toUpperCase();
  const letter = letterValue(number);
  const asLetter = letter ? { scheme: schemeOf(isUpper ? "A" : "a"), path: [letter] } : undefined;
  if (asLetter && /[^ivx]/i.test(number)) return { ...asLetter, ...common };
  return { scheme: schemeOf(isUpper ? "I" : "i"), path: [romanValue(number) ?? Number.NaN], asLetter, ...common };
}

export const lastValue = ({ path }: Pick<Numbering, "path">): number => path.at(-1) ?? 0;

/** "1", "A", "I", "一", and "0" where an author counts from there. */
export const isFirst = (numbering: Numbering): boolean => lastValue(numbering) % LETTER_BASE <= 1;

/** Whether "2.1" belongs directly or indirectly under "2", "Chapter 2" or "Article II". */
export function isBelow(child: Numbering, parent: Numbering): boolean {
  const canHoldDotted = parent.named || /^[1AI](?:\.1)*$|^一$/.test(parent.scheme);
  return (
    canHoldDotted && parent.path.length < child.path.length && parent.path.every((value, i) => value === child.path[i])
  );
}
