import { type Rect, roundPoints, type TextRole } from "@deepread/core";
import { textOfGlyph } from "./characters.ts";
import type { Font } from "./fonts.ts";
import { type Matrix, mapX, mapY } from "./matrix.ts";

export interface PdfjsGlyph {
  unicode: string;
  originalCharCode: number;
  width: number;
  isSpace: boolean;
  vmetric?: readonly number[];
}

/** The part of the graphics state that says how text is drawn. */
export interface TextState {
  font: Font | undefined;
  fontSize: number;
  charSpacing: number;
  wordSpacing: number;
  horizontalScale: number;
  rise: number;
  renderingMode: number;
  fill: string;
  stroke: string;
  clip: Rect;
}

export interface TextStyle {
  font: string;
  size: number;
  bold: boolean;
  italic: boolean;
  monospaced: boolean;
  color: string;
  /** Of the writing direction, clockwise, in radians. */
  direction: number;
  /** Not painted, as the text that OCR software lays over a scan. */
  invisible: boolean;
  role: TextRole | undefined;
}

/** From `start` to `end` along the writing direction. */
export interface PlacedGlyph {
  text: string;
  start: number;
  end: number;
}

/** The glyphs of one text operator, in a frame turned so that they run from left to right. */
export interface TextShow {
  style: TextStyle;
  baseline: number;
  glyphs: PlacedGlyph[];
  clip: Rect;
}

const [STROKE, FILL_AND_STROKE, INVISIBLE] = [1, 2, 3];
/** The tangent of the least slant that fakes an italic. */
const FAKE_ITALIC_SKEW = 0.15;
/** A vertical line of text is centred on its origin; its baseline is put this far to the side, in ems. */
const VERTICAL_BASELINE_SHIFT = 0.3;

/**
 * Places the glyphs of one operator.
 * @param matrix From text space, with its origin at the pen, to the page.
 * @returns The show, and how far the pen has moved in text space.
 */
export function placeGlyphs(
  items: readonly (PdfjsGlyph | number)[],
  state: TextState,
  font: Font,
  matrix: Matrix,
  role: TextRole | undefined,
): { show: TextShow; advance: number } {
  const { fontSize, charSpacing, wordSpacing } = state;
  const stretch = font.vertical ? 1 : state.horizontalScale;
  // Vertical text advances down the y axis of text space.
  const sign = Math.sign(fontSize * stretch) * (font.vertical ? -1 : 1);
  const axis = font.vertical ? 2 : 0;
  const unit = Math.sqrt(matrix[axis] ** 2 + (matrix[axis + 1] ?? 0) ** 2);
  const cos = (sign * matrix[axis]) / unit;
  const sin = (sign * (matrix[axis + 1] ?? 0)) / unit;
  const x = mapX(matrix, 0, state.rise);
  const y = mapY(matrix, 0, state.rise);
  const origin = x * cos + y * sin;
  const scale = sign * unit * stretch;

  const glyphs: PlacedGlyph[] = [];
  let pen = 0;
  for (const item of items) {
    if (typeof item === "number") {
      pen -= (item * fontSize) / 1000;
      continue;
    }
    const width = (font.vertical ? (item.vmetric?.[0] ?? -item.width) : item.width) * font.widthScale * fontSize;
    const text = font.corrections.get(item.originalCharCode) ?? textOfGlyph(item.unicode, font);
    if (text) glyphs.push({ text, start: origin + pen * scale, end: origin + (pen + width) * scale });
    pen += width + charSpacing + (item.isSpace ? wordSpacing : 0);
  }

  const area = Math.abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]);
  const size = roundPoints((Math.abs(fontSize) * font.em * area) / unit);
  const mode = state.renderingMode & 3;
  const style: TextStyle = {
    font: font.name,
    size,
    bold: font.bold || mode === FILL_AND_STROKE,
    italic: font.italic || Math.abs(matrix[0] * matrix[2] + matrix[1] * matrix[3]) > FAKE_ITALIC_SKEW * area,
    monospaced: font.monospaced,
    color: mode === STROKE ? state.stroke : state.fill,
    direction: Math.atan2(sin + 0, cos),
    invisible: state.renderingMode === INVISIBLE,
    role,
  };
  const baseline = y * cos - x * sin + (font.vertical ? VERTICAL_BASELINE_SHIFT * size : 0);
  return { show: { style, baseline, glyphs, clip: state.clip }, advance: pen * stretch };
}
