import type { Rect } from "@deepread/core";

export const widthOf = (rect: Rect): number => rect.x1 - rect.x0;
export const heightOf = (rect: Rect): number => rect.y1 - rect.y0;
export const centreX = ({ x0, x1 }: Pick<Rect, "x0" | "x1">): number => (x0 + x1) / 2;
export const centreY = (rect: Rect): number => (rect.y0 + rect.y1) / 2;

/** 0 for no values. */
export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

export function countOf<T>(items: readonly T[], holds: (item: T, index: number) => unknown): number {
  return items.reduce((count, item, index) => (holds(item, index) ? count + 1 : count), 0);
}

/** 0 for no items. */
export const shareOf = <T>(items: readonly T[], holds: (item: T, index: number) => unknown): number =>
  countOf(items, holds) / (items.length || 1);

/** Index of the first item that `holds`, in a list where all later ones do too; the length if there is none. */
export function firstWhere<T>(items: readonly T[], holds: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Each item with the one after it. */
export const neighbours = <T>(items: readonly T[]): [T, T][] =>
  items.slice(1).map((item, index) => [items[index] as T, item]);

/** Sorted by `key`, and cut wherever it steps by more than `tolerance`. */
export function clusters<T>(items: readonly T[], key: (item: T) => number, tolerance: number): T[][] {
  const groups: T[][] = [];
  let last = -Infinity;
  for (const item of items.toSorted((a, b) => key(a) - key(b))) {
    if (key(item) - last > tolerance) groups.push([]);
    groups.at(-1)?.push(item);
    last = key(item);
  }
  return groups;
}
