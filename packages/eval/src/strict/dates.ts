const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const MONTH = String.raw`(?<month>${MONTHS.join("|")})[a-z]*\.?`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?<year>\d{4})`;

/** Nothing says whether 6/7/2028 has its day or its month first, so it is read both ways. */
const FORMS = [
  String.raw`${YEAR}[-/.年](?<month>\d\d?)[-/.月](?<day>\d\d?)日?`,
  String.raw`(?<day>\d\d?)[-/.](?<month>\d\d?)[-/.]${YEAR}`,
  String.raw`(?<month>\d\d?)[-/](?<day>\d\d?)[-/]${YEAR}`,
  `${DAY}(?: of |[- ])${MONTH},?[- ]${YEAR}`,
  `${MONTH} ${DAY},? ${YEAR}`,
].map((form) => new RegExp(String.raw`(?<![a-z\d])${form}(?!\d)`, "g"));

const plain = (text: string): string => text.normalize("NFKC").toLowerCase();

function readingsIn(text: string): { written: string; date: string }[] {
  return FORMS.flatMap((form) =>
    Array.from(plain(text).matchAll(form), ({ 0: written, groups: { year, month = "", day } = {} }) => ({
      written,
      date: `${year}-${Number(month) || MONTHS.indexOf(month) + 1}-${Number(day)}`,
    })),
  );
}

/** Undefined unless the gold answer is a date and nothing else. */
export function statesDate(given: string, gold: string): boolean | undefined {
  const wanted = readingsIn(gold).filter(({ written }) => written === plain(gold).replace(/\.$/, ""));
  if (wanted.length === 0) return undefined;
  return readingsIn(given).some((reading) => wanted.some(({ date }) => date === reading.date));
}
