import { z } from "zod";

/** In points, from the top left corner of the page as a viewer shows it; y grows downwards. */
export const rectSchema = z.object({ x0: z.number(), y0: z.number(), x1: z.number(), y1: z.number() });
export type Rect = z.infer<typeof rectSchema>;

export const pageNumberSchema = z.int().min(1);

export const boxSchema = rectSchema.extend({ page: pageNumberSchema });
export type Box = z.infer<typeof boxSchema>;

export function unionOf(rects: Iterable<Rect>): Rect {
  const union = { x0: Infinity, y0: Infinity, x1: -Infinity, y1: -Infinity };
  for (const rect of rects) {
    union.x0 = Math.min(union.x0, rect.x0);
    union.y0 = Math.min(union.y0, rect.y0);
    union.x1 = Math.max(union.x1, rect.x1);
    union.y1 = Math.max(union.y1, rect.y1);
  }
  return union;
}

/** Negative when the two are apart: then it is the gap. */
export const overlapX = (a: Rect, b: Rect): number => Math.min(a.x1, b.x1) - Math.max(a.x0, b.x0);
export const overlapY = (a: Rect, b: Rect): number => Math.min(a.y1, b.y1) - Math.max(a.y0, b.y0);
