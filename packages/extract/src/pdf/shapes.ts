import {
  heightOf,
  overlapX,
  overlapY,
  type PositionedPage,
  type Rect,
  roundPoints,
  unionOf,
  widthOf,
} from "@deepread/core";
import { intersect, isProper, type Matrix, mapX, mapY } from "./matrix.ts";

/** In points: anything thinner is a line, not an area. */
const MAX_RULE_THICKNESS = 3;
/** Shorter lines are the dots at a table's corners, or serifs. */
const MIN_RULE_LENGTH = 2;
/** In points: a thin image that is shorter may be a spacer or a sliver of a picture. */
const MIN_IMAGE_RULE_LENGTH = 10 * MIN_RULE_LENGTH;
/** How far a line may stray from an axis, in points. */
const AXIS_TOLERANCE = 0.6;
/** A map or a scatter plot can hold a million paths; further ones only widen the last drawing. */
const MAX_SHAPES = 10_000;
const WHITE = "#ffffff";

/** pdf.js's codes for the steps of a path, and how many numbers follow each. */
const [MOVE, LINE, CLOSE] = [0, 1, 4];
const OPERAND_COUNTS = [2, 2, 6, 4, 0];

export interface Paint {
  matrix: Matrix;
  clip: Rect;
  /** Null for what is not painted. */
  fill: string | null;
  stroke: string | null;
  lineWidth: number;
}

interface Subpath {
  bounds: Rect;
  /** Its horizontal and vertical steps. */
  edges: Rect[];
  /** Whether it has any other. */
  isCurved: boolean;
}

export type Shapes = Pick<PositionedPage, "rules" | "fills" | "images" | "drawings">;

/** Sorts what a page paints into rules, fills, images and drawings. */
export class ShapeCollector {
  readonly #shapes: Shapes = { rules: [], fills: [], images: [], drawings: [] };
  readonly #whiteRules: Rect[] = [];

  addPath(steps: ArrayLike<number>, paint: Paint): void {
    const curved: Rect[] = [];
    for (const subpath of subpathsOf(steps, paint.matrix)) {
      const { bounds, edges, isCurved } = subpath;
      if (paint.fill !== null) {
        if (isRule(bounds) && edges.length > 0) this.#addRule(bounds, paint.fill, paint.clip);
        else if (isBox(subpath)) this.addFill(bounds, paint.fill, paint.clip);
        else curved.push(bounds);
      }
      if (paint.stroke === null) continue;
      const isFrame = isBox(subpath);
      if (isCurved && !isFrame) curved.push(bounds);
      else for (const edge of edges) this.addFill(thickened(edge, paint.lineWidth), paint.stroke, paint.clip);
    }
    if (curved.length > 0) this.#add(this.#shapes.drawings, intersect(unionOf(curved), paint.clip));
  }

  addFill(rect: Rect, color: string, clip: Rect): void {
    const visible = intersect(rect, clip);
    if (isRule(visible)) this.#addRule(visible, color, clip);
    else if (thicknessOf(visible) > MAX_RULE_THICKNESS) this.#add(this.#shapes.fills, { ...visible, color });
  }

  addImage(rect: Rect, clip: Rect): void {
    const visible = intersect(rect, clip);
    if (thicknessOf(visible) > MAX_RULE_THICKNESS) this.#add(this.#shapes.images, visible);
    else if (isRule(visible) && lengthOf(visible) > MIN_IMAGE_RULE_LENGTH) this.#add(this.#shapes.rules, visible);
  }

  /** A white rule counts only where it shows, against a shaded area. */
  finish(): Shapes {
    const shaded = this.#shapes.fills.filter(({ color }) => color !== WHITE);
    const shows = (rule: Rect): boolean =>
      shaded.some((fill) => overlapX(fill, rule) > -1 && overlapY(fill, rule) > -1);
    return { ...this.#shapes, rules: this.#shapes.rules.concat(this.#whiteRules.filter(shows)) };
  }

  #addRule(rect: Rect, color: string, clip: Rect): void {
    this.#add(color === WHITE ? this.#whiteRules : this.#shapes.rules, intersect(rect, clip));
  }

  #add<Shape extends Rect>(list: Shape[], shape: Shape): void {
    if (!isProper(shape)) return;
    const { drawings } = this.#shapes;
    if (list.length < MAX_SHAPES) list.push(shape);
    else drawings.push(unionOf([drawings.pop() ?? shape, shape]));
  }
}

const thicknessOf = (rect: Rect): number => Math.min(widthOf(rect), heightOf(rect));
const lengthOf = (rect: Rect): number => Math.max(widthOf(rect), heightOf(rect));
const isRule = (rect: Rect): boolean =>
  thicknessOf(rect) <= MAX_RULE_THICKNESS && lengthOf(rect) >= Math.max(MIN_RULE_LENGTH, 2 * thicknessOf(rect));

/** Of the perimeter: rounded corners take the rest, while an oval has next to no straight edge. */
const MIN_STRAIGHT_SHARE = 0.75;

/** A rectangle, perhaps with rounded corners: its straight edges run along most of its bounds. */
function isBox({ bounds, edges, isCurved }: Subpath): boolean {
  if (!isCurved && edges.length <= 5) return edges.length >= 3;
  const perimeter = 2 * (bounds.x1 - bounds.x0 + bounds.y1 - bounds.y0);
  const onBounds = edges.filter((edge) =>
    edge.x1 - edge.x0 > edge.y1 - edge.y0
      ? Math.min(edge.y0 - bounds.y0, bounds.y1 - edge.y1) < AXIS_TOLERANCE
      : Math.min(edge.x0 - bounds.x0, bounds.x1 - edge.x1) < AXIS_TOLERANCE,
  );
  return onBounds.reduce((sum, edge) => sum + lengthOf(edge), 0) > MIN_STRAIGHT_SHARE * perimeter;
}

/** In points: a line of width 0 is still drawn, as thin as the device can. */
const HAIRLINE = 0.2;

function thickened(edge: Rect, lineWidth: number): Rect {
  const half = Math.max(lineWidth, HAIRLINE) / 2;
  return edge.x1 - edge.x0 >= edge.y1 - edge.y0
    ? { x0: edge.x0, y0: roundPoints(edge.y0 - half), x1: edge.x1, y1: roundPoints(edge.y1 + half) }
    : { x0: roundPoints(edge.x0 - half), y0: edge.y0, x1: roundPoints(edge.x1 + half), y1: edge.y1 };
}

function subpathsOf(steps: ArrayLike<number>, matrix: Matrix): Subpath[] {
  const subpaths: Subpath[] = [];
  let current: Subpath | undefined;
  let [x, y, startX, startY] = [0, 0, 0, 0];
  for (let at = 0; at < steps.length; at++) {
    const step = steps[at] ?? CLOSE;
    at += OPERAND_COUNTS[step] ?? 0;
    const toX = step === CLOSE ? startX : roundPoints(mapX(matrix, steps[at - 1] ?? 0, steps[at] ?? 0));
    const toY = step === CLOSE ? startY : roundPoints(mapY(matrix, steps[at - 1] ?? 0, steps[at] ?? 0));
    if (step === MOVE) {
      current = undefined;
      startX = toX;
      startY = toY;
    } else if (toX !== x || toY !== y) {
      const span = { x0: Math.min(x, toX), y0: Math.min(y, toY), x1: Math.max(x, toX), y1: Math.max(y, toY) };
      if (!current) {
        current = { bounds: span, edges: [], isCurved: false };
        subpaths.push(current);
      } else current.bounds = unionOf([current.bounds, span]);
      const isStraight = step === LINE || step === CLOSE;
      if (isStraight && thicknessOf(span) <= AXIS_TOLERANCE) current.edges.push(span);
      else current.isCurved = true;
    }
    x = toX;
    y = toY;
  }
  return subpaths;
}
