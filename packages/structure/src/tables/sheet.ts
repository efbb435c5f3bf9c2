import {
  centreX,
  centreY,
  heightOf,
  overlapX,
  overlapY,
  type PositionedPage,
  type Rect,
  type TextRun,
  widthOf,
} from "@deepread/core";
import { countOf, firstWhere } from "../collections.ts";
import { barChartsOf } from "./charts.ts";
import { type Rulings, rulingsOf } from "./rulings.ts";
import { withoutLinkUnderlines } from "./underlines.ts";

/** All that is on a page besides its text. */
export interface Sheet extends Rulings {
  page: number;
  fromOcr: boolean;
  /** Curves and slants, by their tops. */
  drawings: Rect[];

  barCharts: Rect[];
}

export function sheetOf(page: PositionedPage): Sheet {
  const drawings = page.drawings.toSorted((a, b) => a.y0 - b.y0);
  const rulings = rulingsOf({ ...page, rules: withoutLinkUnderlines(page) });
  const barCharts = barChartsOf(rulings.shades, page.runs);
  return { ...rulings, page: page.number, fromOcr: page.ocr !== undefined, drawings, barCharts };
}

/** Larger, in points, than the ticks, arrows and icons that stand in cells. */
const SMALLEST_CURVE = 24;

/** Whether curves or slants lie within the area, as in a chart or a diagram. A rounded frame around it is not within. */
export function isDrawnOn({ drawings }: Sheet, area: Rect): boolean {
  const near = drawings.slice(
    firstWhere(drawings, ({ y0 }) => y0 >= area.y0 - heightOf(area)),
    firstWhere(drawings, ({ y0 }) => y0 >= area.y1),
  );
  const isCurve = (drawing: Rect): boolean =>
    Math.max(widthOf(drawing), heightOf(drawing)) > SMALLEST_CURVE &&
    widthOf(drawing) < widthOf(area) &&
    overlapX(drawing, area) > widthOf(drawing) / 2 &&
    overlapY(drawing, area) > heightOf(drawing) / 2;
  return countOf(near, isCurve) > 0;
}

/** Enough of the body to meet the header's shade again, if that is only one of the stripes. */
const RUNS_SAMPLED = 4;

/** Whether the header is bold or shaded where the body is not. A few runs stand for each. */
export function standsOut(header: TextRun[], body: TextRun[], { shades }: Sheet): boolean {
  const shadeOf = (run: TextRun): string | undefined =>
    shades.findLast(
      ({ x0, y0, x1, y1 }) => x0 < centreX(run) && centreX(run) < x1 && y0 < centreY(run) && centreY(run) < y1,
    )?.color;
  const last = header.at(-1);
  if (!last) return false;
  if (header.every((run) => run.bold) && !body.every((run) => run.bold)) return true;
  const shade = shadeOf(last);
  const below = body.filter((run) => overlapX(run, last) > 0).slice(0, RUNS_SAMPLED);
  return shade !== undefined && below.every((run) => shadeOf(run) !== shade);
}

/** In points: how far from its bars a chart's labels stand. */
const LABEL_REACH = 24;

export const isChartArea = ({ barCharts }: Sheet, area: Rect): boolean =>
  barCharts.some((bars) => overlapX(bars, area) > 0 && overlapY(bars, area) + LABEL_REACH > heightOf(area) / 2);
