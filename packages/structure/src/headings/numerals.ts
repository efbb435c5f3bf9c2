const ROMAN = /^(?=.)(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})$/;
const ROMAN_DIGITS: Record<string, number> = { i: 1, v: 5, x: 10, l: 50 };
const CHINESE_DIGITS = "零一二三四五六七八九";
const CHINESE_UNITS: Record<string, number> = { 十: 10, 百: 100, 千: 1000 };

export const NUMBER_WORDS = (
  "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen " +
  "eighteen nineteen twenty"
).split(" ");

/** Letters count from here, so that "A.1" is never taken for "1.1" and appendices sort after chapters. */
export const LETTER_BASE = 10_000;

export function romanValue(numeral: string): number | undefined {
  const lower = numeral.toLowerCase();
  if (!ROMAN.test(lower)) return undefined;
  const digits = [...lower].map((digit) => ROMAN_DIGITS[digit] ?? 0);
  return digits.reduce((sum, digit, index) => sum + (digit < (digits[index + 1] ?? 0) ? -digit : digit), 0);
}

export function letterValue(letter: string): number | undefined {
  return /^[a-z]$/i.test(letter) ? LETTER_BASE + Number.parseInt(letter, 36) - 9 : undefined;
}

function chineseValue(numeral: string): number | undefined {
  if (!/^[零〇一二三四五六七八九十百千]+$/.test(numeral)) return undefined;
  let total = 0;
  let digit = 0;
  for (const character of numeral) {
    const unit = CHINESE_UNITS[character];
    if (unit) total += (digit || 1) * unit;
    digit = unit ? 0 : Math.max(0, CHINESE_DIGITS.indexOf(character));
  }
  return total + digit;
}

/** Of digits, a Chinese numeral or an English number word. */
export function plainValue(numeral: string): number | undefined {
  if (/^\d+$/.test(numeral)) return Number(numeral);
  return chineseValue(numeral) ?? (NUMBER_WORDS.indexOf(numeral.toLowerCase()) + 1 || undefined);
}
