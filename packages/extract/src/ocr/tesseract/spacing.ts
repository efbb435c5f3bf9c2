/** Scripts whose characters fill a square. */
export const SQUARE_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\u3000-\u303f\u30fc\uff00-\uff65]`;
const BETWEEN_UNSPACED = new RegExp(
  `(?<=${UNSPACED}(?: ?\\p{P}){0,2}) (?=\\p{P}? ?${UNSPACED})|(?<=${UNSPACED}) (?=\\p{P})`,
  "gu",
);
/** The engine often gives these their Latin forms. */
const NARROW_PUNCTUATION = /(?<=\p{sc=Han})[,:;?!](?=\p{sc=Han}|$)/gu;
const FULL_WIDTH_OFFSET = 0xfee0;
const widen = (mark: string): string => String.fromCharCode(mark.charCodeAt(0) + FULL_WIDTH_OFFSET);
/** The digits of a Chinese typeface stand so far from their commas and points that the engine sees spaces. */
const WITHIN_NUMBER = /(?<=\d,) (?=\d{3}(?!\d))|(?<=\d\.) (?=\d)/g;

/** The engine makes a word of nearly every Chinese character. */
export function joinWords(words: string[], isChinesePage: boolean): string {
  const text = words.join(" ").replace(BETWEEN_UNSPACED, "").replace(NARROW_PUNCTUATION, widen);
  return isChinesePage ? text.replace(WITHIN_NUMBER, "") : text;
}
