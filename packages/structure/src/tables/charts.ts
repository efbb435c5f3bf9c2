import {
  centreX,
  centreY,
  heightOf,
  overlapX,
  overlapY,
  type Rect,
  type TextRun,
  unionOf,
  widthOf,
} from "@deepread/core";
import { countOf, neighbours } from "../collections.ts";
import type { PhraseLine } from "./phrases.ts";
import type { Shade } from "./rulings.ts";

const LEAST_BARS = 3;
/** In points: a thicker bar is a panel. */
const THICKEST_BAR = 70;
/** In points: thicknesses and lengths are compared in these steps, since equal ones are drawn a little unevenly. */
const STEP = { thickness: 3, length: 2 };
/** Share of a fill's width: a figure so wide has the fill for its highlight, not for its bar. */
const HIGHLIGHT_SHARE = 0.9;
/** In points: fills closer than this abut, as shaded cells do and bars do not. */
const SEAM = 0.5;
/** Bounds the work on a page of heat maps. */
const MOST_BAR_GROUPS = 40;
const MOST_BARS = 200;

/** Where bars stand: fills of one thickness that start level, end apart, and have no words on them. */
export function barChartsOf(shades: Shade[], runs: TextRun[]): Rect[] {
  // Lying bars must share a colour too, or the stripes of a table would pass for them.
  const groupsBy = (foot: keyof Rect, thickness: typeof widthOf, length: typeof widthOf): Rect[][] =>
    [
      ...Map.groupBy(
        shades.filter((fill) => thickness(fill) < THICKEST_BAR),
        (fill) =>
          `${foot === "x0" ? fill.color : ""} ${Math.round(fill[foot])} ${Math.round(thickness(fill) / STEP.thickness)}`,
      ).values(),
    ].filter(
      (bars) =>
        bars.length <= MOST_BARS &&
        new Set(bars.map((bar) => Math.round(length(bar) / STEP.length))).size >= LEAST_BARS,
    );
  const isOn = (run: Rect, bar: Rect): boolean =>
    centreX(run) > bar.x0 && centreX(run) < bar.x1 && centreY(run) > bar.y0 && centreY(run) < bar.y1;
  const isBare = (bar: Rect): boolean =>
    !runs.some((run) => isOn(run, bar) && (/\p{L}/u.test(run.text) || widthOf(run) > HIGHLIGHT_SHARE * widthOf(bar)));
  const touch = ([a, b]: [Rect, Rect]): boolean => overlapX(a, b) > -SEAM && overlapY(a, b) > -SEAM;
  return [
    ...groupsBy("y1", widthOf, heightOf),
    ...groupsBy("y0", widthOf, heightOf),
    ...groupsBy("x0", heightOf, widthOf),
  ]
    .filter((bars) => !neighbours(bars).some(touch))
    .slice(0, MOST_BAR_GROUPS)
    .filter((bars) => bars.every(isBare))
    .map(unionOf);
}

const LEAST_TICKS = 4;
/** In ems: the figures of an axis differ in length, but all stand this near the edge. */
const AXIS_WIDTH = 2.5;

/** Whether figures fall in even steps down one edge, as on a chart's axis. Years may do that in a table. */
export function hasAxis(lines: PhraseLine[]): boolean {
  return [0, -1].some((edge) => {
    const phrases = lines.flatMap((line) => line.phrases.at(edge) ?? []);
    const { x0, x1 } = unionOf(phrases);
    const values = phrases
      .filter((phrase) => phrase.amount && (edge === 0 ? phrase.x0 - x0 : x1 - phrase.x1) < AXIS_WIDTH * phrase.size)
      .map(({ text }) => Number(text.replace("−", "-").replace(/[^\d.-]/g, "")));
    const steps = neighbours(values).map(([above, below]) => Number((above - below).toPrecision(4)));
    const even = countOf(neighbours(steps), ([a, b]) => a > 0 && a === b);
    return even >= LEAST_TICKS - 2 && even >= 0.5 * (values.length - 2);
  });
}
