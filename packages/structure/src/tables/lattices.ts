import type { Rect } from "@deepread/core";
import { clusters, firstWhere, median } from "../collections.ts";
import type { PlacedCell } from "./grid.ts";
import { lengthWithin, type Rulings, type Stroke, strokesBetween } from "./rulings.ts";

export type Compartment = Omit<PlacedCell, "text">;

/** Rules that cross, and the compartments that they enclose. */
export interface Lattice extends Rect {
  xs: number[];
  ys: number[];
  /** By row and column; a compartment that spans stands at each place that it covers. */
  places: Compartment[][];
}

// In points.
/** How far a rule may stop short of the one that it meets. */
const REACH = 3.5;
/** Lines closer than this are one border, drawn double or unevenly. */
const ONE_BORDER = 3.5;

/** Above this it is graph paper. */
const MOST_PLACES = 20_000;

type Web = Pick<Rulings, "horizontal" | "vertical">;

function connectedWebs({ horizontal, vertical }: Rulings): Web[] {
  const parents = new Map<Stroke, Stroke>();
  const rootOf = (stroke: Stroke): Stroke => {
    let root = stroke;
    for (let parent = parents.get(root); parent; parent = parents.get(root)) root = parent;
    if (root !== stroke) parents.set(stroke, root);
    return root;
  };
  let crossings = 0;
  for (const upright of vertical) {
    for (const level of strokesBetween(horizontal, upright.from - REACH, upright.to + REACH)) {
      if (upright.at < level.from - REACH || upright.at > level.to + REACH) continue;
      if (++crossings > MOST_PLACES) return [];
      const [a, b] = [rootOf(upright), rootOf(level)];
      if (a !== b) parents.set(a, b);
    }
  }
  const uprights = Map.groupBy(vertical, rootOf);
  return [...Map.groupBy(horizontal, rootOf)].flatMap(([root, levels]) => {
    const met = uprights.get(root);
    return met ? [{ horizontal: levels, vertical: met }] : [];
  });
}

/** Where the borders lie. The ends of the crossing rules close a table that has no outer frame. */
function bordersOf(strokes: Stroke[], crossing: Stroke[]): number[] {
  const borders = clusters(strokes, ({ at }) => at, ONE_BORDER).map((group) => median(group.map(({ at }) => at)));
  const start = crossing.reduce((least, { from }) => Math.min(least, from), Infinity);
  const end = crossing.reduce((most, { to }) => Math.max(most, to), -Infinity);
  if (start < (borders[0] ?? 0) - 2 * ONE_BORDER) borders.unshift(start);
  if (end > (borders.at(-1) ?? 0) + 2 * ONE_BORDER) borders.push(end);
  return borders;
}

function hasWall(strokes: Stroke[], at = 0, from = 0, to = 0): boolean {
  const near = strokesBetween(strokes, at - ONE_BORDER, at + ONE_BORDER);
  return near.reduce((length, stroke) => length + lengthWithin(stroke, from, to), 0) > (to - from) / 2;
}

function latticeOf({ horizontal, vertical }: Web): Lattice | undefined {
  const [xs, ys] = [bordersOf(vertical, horizontal), bordersOf(horizontal, vertical)];
  const [columns, rows] = [xs.length - 1, ys.length - 1];
  if (columns < 2 || rows < 1 || columns * rows > MOST_PLACES) return undefined;
  const places = Array.from({ length: rows }, () => new Array<Compartment>(columns));
  const wallLeftOf = (row: number, column: number): boolean => hasWall(vertical, xs[column], ys[row], ys[row + 1]);
  places.forEach((line, top) => {
    for (let left = 0; left < columns; left++) {
      if (line[left]) continue;
      let [right, bottom] = [left, top];
      while (right + 1 < columns && !line[right + 1] && !wallLeftOf(top, right + 1)) right++;
      const goesOnInto = (row: number): boolean =>
        !hasWall(horizontal, ys[row], xs[left], xs[right + 1]) &&
        !xs.slice(left + 1, right + 1).some((_, offset) => wallLeftOf(row, left + 1 + offset));
      while (bottom + 1 < rows && goesOnInto(bottom + 1)) bottom++;
      const compartment = { top, bottom, left, right };
      for (const covered of places.slice(top, bottom + 1)) covered.fill(compartment, left, right + 1);
    }
  });
  return { x0: xs[0] ?? 0, x1: xs.at(-1) ?? 0, y0: ys[0] ?? 0, y1: ys.at(-1) ?? 0, xs, ys, places };
}

export const findLattices = (rulings: Rulings): Lattice[] =>
  connectedWebs(rulings).flatMap((web) => latticeOf(web) ?? []);

export function compartmentAt({ xs, ys, places }: Lattice, x: number, y: number): Compartment | undefined {
  return places[firstWhere(ys, (border) => border > y) - 1]?.[firstWhere(xs, (border) => border > x) - 1];
}
