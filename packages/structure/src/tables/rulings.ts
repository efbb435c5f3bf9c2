import { centreX, centreY, heightOf, type PositionedPage, type Rect, unionOf, widthOf } from "@deepread/core";
import { clusters, firstWhere, shareOf } from "../collections.ts";

/** A straight line: `at` is y for a horizontal one, which runs over x from `from` to `to`. */
export interface Stroke {
  at: number;
  from: number;
  to: number;
}

export type Shade = PositionedPage["fills"][number];

/** A page's lines as the eye sees them, whole, though they are mostly drawn cell by cell. Strokes are sorted by `at`. */
export interface Rulings {
  horizontal: Stroke[];
  vertical: Stroke[];
  /** Patches of one colour other than white. */
  shades: Shade[];
  /** Where shading begins or ends. */
  shadeEdges: Stroke[];
}

// In points.
const SAME_LINE = 1;
/** Closes the gaps left at crossings, but not those between the underlines of neighbouring columns. */
const JOINT = 1.6;
/** Typesetters break upright rules where they cross level ones. */
const UPRIGHT_JOINT = 6;

const SHORTEST_STROKE = 4;
/** A gap between fills that does not show. */
const SEAM = 0.3;

/** More than a table has columns; bounds the search on a page of heat maps. */
const MOST_PATCHES_ABREAST = 40;
/** More lines in one direction are a map or a hatching. Tables are then found by alignment alone. */
const MOST_STROKES = 4000;
const RULES_SAMPLED = 60;
/** Upright rules in line are spacer cells, not a wall, when this share of them are slivers of shading. */
const SLIVER_SHARE = 0.4;

function mergeStrokes(strokes: Stroke[], joint = JOINT): Stroke[] {
  const merged: Stroke[] = [];
  for (const level of clusters(strokes, (stroke) => stroke.at, SAME_LINE)) {
    let open: Stroke | undefined;
    for (const stroke of level.sort((a, b) => a.from - b.from)) {
      if (open && stroke.from - open.to <= joint) open.to = Math.max(open.to, stroke.to);
      else {
        open = { ...stroke };
        merged.push(open);
      }
    }
  }
  const long = merged.filter(({ from, to }) => to - from >= SHORTEST_STROKE);
  return long.length > MOST_STROKES ? [] : long.sort((a, b) => a.at - b.at);
}

export const strokesBetween = (strokes: Stroke[], low: number, high: number): Stroke[] =>
  strokes.slice(
    firstWhere(strokes, ({ at }) => at >= low),
    firstWhere(strokes, ({ at }) => at > high),
  );

export const passes = (stroke: Stroke, position: number): boolean => stroke.from <= position && position <= stroke.to;

export const lengthWithin = (stroke: Stroke, from: number, to: number): number =>
  Math.max(0, Math.min(stroke.to, to) - Math.max(stroke.from, from));

const isWhite = (color: string): boolean => /^#(?:f[c-f]){3}$/i.test(color);

const bandOf = ({ y0, y1 }: Rect): string => `${Math.round(y0)} ${Math.round(y1)}`;

/** Fills side by side, as one band for each row; the taller first where two begin together. */
function bandsOf(fills: Rect[]): Rect[] {
  const rows = Map.groupBy(fills, bandOf).values();
  return [...rows]
    .flatMap((row) => {
      const { y0, y1 } = unionOf(row);
      const stretches = mergeStrokes(row.map(({ x0, x1 }) => ({ at: y0, from: x0, to: x1 })));
      return stretches.map(({ from, to }) => ({ x0: from, x1: to, y0, y1 }));
    })
    .sort((a, b) => a.y0 - b.y0 || b.y1 - a.y1);
}

/** Bands that abut or nest look like one: word processors shade a cell, and then each line in it. */
function patchesOf(bands: Rect[]): Rect[] {
  const patches: Rect[] = [];
  for (const band of bands) {
    const host = patches
      .slice(-MOST_PATCHES_ABREAST)
      .find((patch) => patch.y1 >= band.y0 - SEAM && patch.x0 <= band.x0 + JOINT && patch.x1 >= band.x1 - JOINT);
    if (host) host.y1 = Math.max(host.y1, band.y1);
    else patches.push(band);
  }
  return patches;
}

const shadesOf = (fills: Shade[]): Shade[] =>
  [...Map.groupBy(fills, (fill) => fill.color)].flatMap(([color, shade]) =>
    patchesOf(bandsOf(shade)).map((patch) => ({ ...patch, color })),
  );

/**
 * Striped tables shade their narrow spacer cells too. Those slivers look like upright rules, but are as tall as the
 * shading beside them, and level rules seldom close them at both ends.
 */
function uprightsOf(rules: Rect[], horizontal: Stroke[], fills: Shade[]): Stroke[] {
  const bands = new Set(fills.map(bandOf));
  const isClosedAt = (x: number, y: number): boolean =>
    strokesBetween(horizontal, y - JOINT, y + JOINT).some(
      ({ from, to }) => from - UPRIGHT_JOINT < x && x < to + UPRIGHT_JOINT,
    );
  const isSliver = (rule: Rect): boolean =>
    bands.has(bandOf(rule)) && !(isClosedAt(centreX(rule), rule.y0) && isClosedAt(centreX(rule), rule.y1));
  const walls = clusters(rules, centreX, SAME_LINE).filter(
    (line) => shareOf(line.slice(0, RULES_SAMPLED), isSliver) < SLIVER_SHARE,
  );
  return mergeStrokes(
    walls.flat().map((rule) => ({ at: centreX(rule), from: rule.y0, to: rule.y1 })),
    UPRIGHT_JOINT,
  );
}

export function rulingsOf({ rules, fills }: PositionedPage): Rulings {
  const shades = shadesOf(fills.filter(({ color }) => !isWhite(color)));
  const lying = rules.filter((rule) => widthOf(rule) >= heightOf(rule));
  const standing = rules.filter((rule) => widthOf(rule) < heightOf(rule));
  const horizontal = mergeStrokes(lying.map((rule) => ({ at: centreY(rule), from: rule.x0, to: rule.x1 })));
  return {
    horizontal,
    vertical: uprightsOf(standing, horizontal, fills),
    shades,
    shadeEdges: mergeStrokes(shades.flatMap(({ x0, x1, y0, y1 }) => [y0, y1].map((at) => ({ at, from: x0, to: x1 })))),
  };
}
