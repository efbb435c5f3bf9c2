import { overlapX, overlapY, type PositionedPage, type Rect } from "@deepread/core";
import { countOf, firstWhere, heightOf, widthOf } from "./measures.ts";
import { type Rulings, rulingsOf } from "./rulings.ts";

/** All that is on a page besides its text. */
export interface Sheet extends Rulings {
  page: number;
  fromOcr: boolean;
  /** Curves and slants, by their tops. */
  drawings: Rect[];
}

export function sheetOf(page: PositionedPage): Sheet {
  const drawings = page.drawings.toSorted((a, b) => a.y0 - b.y0);
  return { ...rulingsOf(page), page: page.number, fromOcr: page.ocr !== undefined, drawings };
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
