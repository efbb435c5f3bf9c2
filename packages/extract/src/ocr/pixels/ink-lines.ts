import { overlapY, type Rect, unionOf } from "@deepread/core";
import { type Bitmap, heightOf, widthOf } from "./bitmap.ts";
import type { Blob } from "./blobs.ts";
import { INK_BELOW } from "./paper.ts";

/** Glyphs that stand side by side: a line within a column, or within a cell. */
export interface InkLine extends Rect {
  glyphs: Blob[];
}

/** In heights of the line. */
const WIDEST_GAP = 1;
const MAX_HEIGHT_RATIO = 2.5;

export function findInkLines(glyphs: Blob[], glyphSize: number): InkLine[] {
  const lines: InkLine[] = [];
  let open: InkLine[] = [];
  for (const glyph of glyphs.toSorted((a, b) => a.x0 - b.x0)) {
    open = open.filter((line) => glyph.x0 - line.x1 <= WIDEST_GAP * Math.max(glyphSize, heightOf(line)));
    const line = open.find(
      (line) =>
        overlapY(line, glyph) >= Math.min(heightOf(line), heightOf(glyph)) / 2 &&
        heightOf(glyph) <= MAX_HEIGHT_RATIO * Math.max(glyphSize, heightOf(line)),
    );
    if (line) {
      Object.assign(line, unionOf([line, glyph]));
      line.glyphs.push(glyph);
    } else {
      const started = { ...unionOf([glyph]), glyphs: [glyph] };
      lines.push(started);
      open.push(started);
    }
  }
  return lines.sort((a, b) => a.y0 - b.y0);
}

/** A cut down through a Latin letter meets three strokes at most, but for g; through Chinese it often meets more. */
const MANY_STROKES = 4;
const MIN_DENSE_SHARE = 0.14;
/** In heights of the line: a few characters, so that a Chinese name shows in an English sentence. */
const WINDOW = 4;

/** The stretches of a line whose strokes are as dense as those of Chinese characters. */
export function denseStretchesOf({ width, pixels }: Bitmap, line: Rect): Rect[] {
  const count = Math.max(1, Math.round(widthOf(line) / (WINDOW * heightOf(line))));
  const edge = (index: number): number => line.x0 + Math.round((index * widthOf(line)) / count);
  const windows = Array.from({ length: count }, (_, index) => ({
    x0: edge(index),
    y0: line.y0,
    x1: edge(index + 1),
    y1: line.y1,
  }));
  return windows.filter((window) => {
    let dense = 0;
    for (let x = window.x0; x < window.x1; x++) {
      let strokes = 0;
      for (let y = window.y0, wasInk = false; y < window.y1; y++) {
        const isInk = (pixels[y * width + x] ?? 0) < INK_BELOW;
        if (isInk && !wasInk) strokes++;
        wasInk = isInk;
      }
      if (strokes >= MANY_STROKES) dense++;
    }
    return widthOf(window) >= 1.5 * heightOf(window) && dense >= MIN_DENSE_SHARE * widthOf(window);
  });
}
