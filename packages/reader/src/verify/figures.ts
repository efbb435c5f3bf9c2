import type { FlaggedFigure } from "@deepread/core";
import { evaluate } from "../tools/arithmetic.ts";
import { numbersIn, type Reading, spacedNumbersIn, valuesIn, type WrittenNumber } from "./numbers.ts";

export interface FigureSources {
  /** The question, and the paragraphs of verified citations. */
  cited: string;
  /** The quotations of verified citations. */
  quoted: string;
  /** All else that was read. Asked for only when a figure is not in `cited`. */
  read(): string;
  /** What the calculator worked out, in order. */
  expressions: string[];
}

interface Derivation {
  value: number;
  how: string;
}

/** Counts, months and the like: "2 of the 3 segments" cites nothing, and a text may spell them out. */
const isSmallCount = (value: number): boolean => Number.isInteger(value) && value <= 12;
const isConstant = (value: number): boolean =>
  isSmallCount(value) ||
  Number.isInteger(Math.log10(value)) ||
  [0.5, 24, 30, 52, 60, 90, 360, 365, 366].includes(value);

/** Percent, thousands, millions and billions; and the Chinese 万 and 亿. */
const SCALES = [1, 1e2, 1e-2, 1e3, 1e-3, 1e4, 1e-4, 1e6, 1e-6, 1e8, 1e-8, 1e9, 1e-9];
/** With more operands than this, some pair would give any figure by chance. */
const MOST_OPERANDS = 12;
/** Numbered lists, and references such as "page 38", state nothing. */
const LABELS = /^\s*\(?\d{1,2}[.)、](?!\d)|\b(?:pp?\.?|pages?|d)\s?\d+(?:[-–]\d+)?\b/gim;

/** The figures of an answer that stand in nothing read, each with how it follows from what was read, if it does. */
export function flagFigures(prose: string, sources: FigureSources): FlaggedFigure[] {
  const text = prose.replace(LABELS, " ");
  const cited = valuesIn(sources.cited);
  let read: Set<number> | undefined;
  const isRead = (value: number): boolean => {
    if (cited.has(value)) return true;
    read ??= valuesIn(sources.read());
    return read.has(value);
  };
  const isStated = ({ readings }: WrittenNumber): boolean => readings.some(({ value }) => isRead(value));

  const spaced = spacedNumbersIn(text).filter(isStated);
  const figures = numbersIn(text).filter(({ index, text: digits, readings }) => {
    if (spaced.some((whole) => index >= whole.index && index < whole.index + whole.text.length)) return false;
    const isAmount =
      /[$€£¥]\s?$/.test(text.slice(Math.max(0, index - 2), index)) || /^\s?%/.test(text.slice(index + digits.length));
    return isAmount || !readings.every(({ value }) => isConstant(value) && value <= 100);
  });
  const stated = figures.filter(isStated);
  const open = new Map(figures.filter((figure) => !stated.includes(figure)).map((figure) => [figure.text, figure]));
  if (open.size === 0) return [];

  const operands = [...stated, ...numbersIn(sources.quoted)].flatMap(({ readings }) => readings[0]?.value ?? []);
  const known = [...new Set(operands)].filter((value) => !isYear(value)).slice(0, MOST_OPERANDS);
  const results = calculated(sources.expressions, isRead, cited);
  const rescalable = [
    ...results,
    ...Array.from(cited, (value) => ({ value, how: `${value}, rounded or in another unit` })),
  ];
  return Array.from(open.values(), ({ text: figure, readings }): FlaggedFigure => {
    const derivation =
      rescalable.find(
        ({ value }) => !isYear(value) && readings.some((each) => SCALES.some((scale) => roundsTo(value * scale, each))),
      ) ??
      combinations(known).find(({ value }) =>
        readings.some((each) => [1, 1e-3].some((scale) => roundsTo(value * scale, each))),
      );
    if (!derivation) return { figure, status: "unsupported" };
    // A later figure may be worked out from this one.
    if (readings[0] && known.length < MOST_OPERANDS) known.push(readings[0].value);
    return { figure, status: "derived", derivation: derivation.how };
  });
}

const isYear = (value: number): boolean => Number.isInteger(value) && value >= 1900 && value <= 2100;

const roundsTo = (exact: number, { value, step }: Reading): boolean =>
  value !== 0 && Math.abs(Math.abs(exact) - value) <= (step / 2) * (1 + 1e-9);

/** A result counts only if all that went into it was read: the calculator must not launder an invented number. */
function calculated(expressions: string[], isRead: (value: number) => boolean, cited: Set<number>): Derivation[] {
  const results: Derivation[] = [];
  const follows = (operand: number): boolean => {
    const [reading] = numbersIn(String(operand))[0]?.readings ?? [];
    const sources = [...results.map(({ value }) => value), ...cited];
    return reading !== undefined && sources.some((value) => SCALES.some((scale) => roundsTo(value * scale, reading)));
  };
  for (const expression of expressions) {
    const { value, operands } = evaluate(expression);
    if (operands.every((operand) => isConstant(operand) || isRead(operand) || follows(operand))) {
      results.push({ value, how: expression });
    }
  }
  return results;
}

/** What a model works out in its head: sums, differences, ratios, shares and changes of two figures. */
const combinations = (values: number[]): Derivation[] =>
  values.flatMap((a) =>
    values.flatMap((b) =>
      a === b
        ? []
        : [
            { value: a + b, how: `${a} + ${b}` },
            ...(a > b ? [{ value: a - b, how: `${a} - ${b}` }] : []),
            { value: a * b, how: `${a} * ${b}` },
            { value: a / b, how: `${a} / ${b}` },
            { value: (100 * a) / b, how: `100 * ${a} / ${b}` },
            { value: (100 * (a - b)) / b, how: `100 * (${a} - ${b}) / ${b}` },
            { value: (a + b) / 2, how: `(${a} + ${b}) / 2` },
          ],
    ),
  );
