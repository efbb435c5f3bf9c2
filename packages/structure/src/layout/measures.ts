import type { Box, Rect, TextRun } from "@deepread/core";

export const widthOf = (rect: Rect): number => rect.x1 - rect.x0;
export const heightOf = (rect: Rect): number => rect.y1 - rect.y0;
export const areaOf = (rect: Rect): number => widthOf(rect) * heightOf(rect);
export const centreX = (rect: Rect): number => (rect.x0 + rect.x1) / 2;
export const centreY = (rect: Rect): number => (rect.y0 + rect.y1) / 2;

export const holdsCentreOf = (outer: Rect, inner: Rect): boolean =>
  centreX(inner) >= outer.x0 && centreX(inner) <= outer.x1 && centreY(inner) >= outer.y0 && centreY(inner) <= outer.y1;

/** Zero or less when the two touch. */
export const distanceBetween = (a: Rect, b: Rect): number =>
  Math.max(a.x0 - b.x1, b.x0 - a.x1, a.y0 - b.y1, b.y0 - a.y1);

export const boxOf = ({ page, x0, y0, x1, y1 }: Box): Box => ({ page, x0, y0, x1, y1 });

export const median = (values: number[]): number | undefined =>
  values.toSorted((a, b) => a - b)[(values.length - 1) >> 1];

export function maxBy<Item>(items: Iterable<Item>, score: (item: Item) => number): Item | undefined {
  let best: Item | undefined;
  let bestScore = -Infinity;
  for (const item of items) {
    const value = score(item);
    if (value > bestScore) [best, bestScore] = [item, value];
  }
  return best;
}

/** The value that most of the characters have. */
export function commonest<Value>(runs: Iterable<TextRun>, read: (run: TextRun) => Value): Value | undefined {
  const counts = new Map<Value, number>();
  for (const run of runs) {
    const value = read(run);
    counts.set(value, (counts.get(value) ?? 0) + run.text.length);
  }
  return maxBy(counts, ([, count]) => count)?.[0];
}

/** Footnotes may outweigh the text that they annotate, so a larger size with this share of the commonest's weight wins. */
const BODY_SHARE = 0.5;

/** The size of the body text among these runs; 0 if there are none. */
export function bodySizeOf(runs: TextRun[]): number {
  const counts = new Map<number, number>();
  for (const { size, text } of runs) counts.set(size, (counts.get(size) ?? 0) + text.length);
  const [usual = 0, most = 0] = maxBy(counts, ([, count]) => count) ?? [];
  const rivals = [...counts].filter(([size, count]) => count >= BODY_SHARE * most && size < 1.35 * usual);
  return maxBy(rivals, ([size]) => size)?.[0] ?? 0;
}

/** Cuts a sequence before each item that does not continue the group so far. */
export function groupWhile<Item>(
  items: Iterable<Item>,
  continues: (previous: Item, item: Item, group: Item[]) => boolean,
): [Item, ...Item[]][] {
  const groups: [Item, ...Item[]][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && continues(group.at(-1) ?? group[0], item, group)) group.push(item);
    else groups.push([item]);
  }
  return groups;
}
