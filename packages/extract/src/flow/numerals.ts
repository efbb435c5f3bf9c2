const ROMAN = { M: 1000, CM: 900, D: 500, CD: 400, C: 100, XC: 90, L: 50, XL: 40, X: 10, IX: 9, V: 5, IV: 4, I: 1 };
/** Roman numerals end here, and no list in words or letters comes near it. */
const MAX_SPELLED = 3999;

function roman(number: number): string {
  let rest = number;
  let numeral = "";
  for (const [letters, value] of Object.entries(ROMAN)) {
    numeral += letters.repeat(Math.floor(rest / value));
    rest %= value;
  }
  return numeral;
}

/** As Word counts: z is followed by aa and bb. */
const letters = (number: number): string =>
  String.fromCharCode(65 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));

function chinese(number: number, digits = "零一二三四五六七八九", units = "十百千"): string {
  const places = [...String(number)].map((digit, index, all) =>
    digit === "0" ? "零" : digits.charAt(Number(digit)) + units.charAt(all.length - index - 2),
  );
  return places.join("").replace(/零+/g, "零").replace(/零$/, "").replace(/^一十/, "十");
}

const SMALL_WORDS =
  "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen Twenty".split(
    " ",
  );

const STYLES: Record<string, (number: number) => string | undefined> = {
  upperRoman: roman,
  lowerRoman: (number) => roman(number).toLowerCase(),
  upperLetter: letters,
  lowerLetter: (number) => letters(number).toLowerCase(),
  decimalZero: (number) => String(number).padStart(2, "0"),
  cardinalText: (number) => SMALL_WORDS[number - 1],
  chineseCounting: chinese,
  chineseCountingThousand: chinese,
  japaneseCounting: chinese,
  taiwaneseCounting: chinese,
  taiwaneseCountingThousand: chinese,
  ideographDigital: (number) => String(number).replace(/\d/g, (digit) => "〇一二三四五六七八九".charAt(Number(digit))),
  chineseLegalSimplified: (number) => chinese(number, "零壹贰叁肆伍陆柒捌玖", "拾佰仟"),
  ideographTraditional: (number) => "甲乙丙丁戊己庚辛壬癸"[number - 1],
  decimalEnclosedCircle: (number) => "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"[number - 1],
  decimalEnclosedCircleChinese: (number) => "①②③④⑤⑥⑦⑧⑨⑩"[number - 1],
  russianLower: (number) => "абвгдежзиклмнопрстуфхцчшщыэюя"[number - 1],
};

/** A list's counter in one of Word's number formats; in digits if the format is unknown or runs out. */
export function numeral(number: number, style = "decimal"): string {
  const spell = number >= 1 && number <= MAX_SPELLED && Object.hasOwn(STYLES, style) ? STYLES[style] : undefined;
  return spell?.(number) ?? String(number);
}
