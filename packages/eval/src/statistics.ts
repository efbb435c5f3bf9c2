export type Interval = [low: number, high: number];

/** For 95%. */
const Z = 1.959964;

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export const ratio = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);

const known = (values: (number | boolean | null)[]): number[] => values.filter((value) => value !== null).map(Number);

/** Nulls are left out. */
export const mean = (values: (number | boolean | null)[]): number | null =>
  ratio(sum(known(values)), known(values).length);

/** Wilson's interval, which stays honest for few questions and near 0 or 1. For shares of a whole it errs wide. */
export function intervalOf(values: (number | boolean | null)[]): Interval | null {
  const [share, count] = [mean(values), known(values).length];
  if (share === null) return null;
  const middle = share + Z ** 2 / (2 * count);
  const margin = Z * Math.sqrt((share * (1 - share)) / count + (Z / (2 * count)) ** 2);
  const scale = 1 + Z ** 2 / count;
  return [Math.max(0, (middle - margin) / scale), Math.min(1, (middle + margin) / scale)];
}

/** The exact two-sided sign test; on right and wrong answers, McNemar's. */
export function signTest(gains: number, losses: number): number {
  const count = gains + losses;
  let [logChance, tail] = [-count * Math.LN2, 0];
  for (let fewer = 0; fewer <= Math.min(gains, losses); fewer++) {
    tail += Math.exp(logChance);
    logChance += Math.log((count - fewer) / (fewer + 1));
  }
  return Math.min(1, 2 * tail);
}

/** Cohen's kappa; null when both always said the same one thing. */
export function kappaOf(pairs: [boolean, boolean][]): number | null {
  const [first, second] = [mean(pairs.map(([a]) => a)) ?? 0, mean(pairs.map(([, b]) => b)) ?? 0];
  const byChance = first * second + (1 - first) * (1 - second);
  return ratio((mean(pairs.map(([a, b]) => a === b)) ?? 0) - byChance, 1 - byChance);
}
