import { type Rect, roundPoints } from "@deepread/core";

/** An affine transform, in PDF's order. */
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];
/** Two opposite corners. */
export type Corners = readonly [x0: number, y0: number, x1: number, y1: number];

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

/** Applies `inner` first. */
export function multiply(outer: Matrix, inner: Matrix): Matrix {
  return [
    outer[0] * inner[0] + outer[2] * inner[1],
    outer[1] * inner[0] + outer[3] * inner[1],
    outer[0] * inner[2] + outer[2] * inner[3],
    outer[1] * inner[2] + outer[3] * inner[3],
    mapX(outer, inner[4], inner[5]),
    mapY(outer, inner[4], inner[5]),
  ];
}

export const mapX = (matrix: Matrix, x: number, y: number): number => matrix[0] * x + matrix[2] * y + matrix[4];
export const mapY = (matrix: Matrix, x: number, y: number): number => matrix[1] * x + matrix[3] * y + matrix[5];

/** The upright bounds of a transformed rectangle. */
export function mapRect(matrix: Matrix, corners: Corners): Rect {
  const width = corners[2] - corners[0];
  const height = corners[3] - corners[1];
  const x = mapX(matrix, corners[0] + width / 2, corners[1] + height / 2);
  const y = mapY(matrix, corners[0] + width / 2, corners[1] + height / 2);
  const reachX = (Math.abs(matrix[0] * width) + Math.abs(matrix[2] * height)) / 2;
  const reachY = (Math.abs(matrix[1] * width) + Math.abs(matrix[3] * height)) / 2;
  return {
    x0: roundPoints(x - reachX),
    y0: roundPoints(y - reachY),
    x1: roundPoints(x + reachX),
    y1: roundPoints(y + reachY),
  };
}

/** Inside out when the two do not meet. */
export const intersect = (a: Rect, b: Rect): Rect => ({
  x0: Math.max(a.x0, b.x0),
  y0: Math.max(a.y0, b.y0),
  x1: Math.min(a.x1, b.x1),
  y1: Math.min(a.y1, b.y1),
});

/** Also false for a rectangle that a damaged transform has filled with NaN. */
export const isProper = (rect: Rect): boolean => rect.x0 <= rect.x1 && rect.y0 <= rect.y1;
