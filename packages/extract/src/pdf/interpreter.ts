import type { Rect, TextRole } from "@deepread/core";
import type { getResolvedPDFJS } from "unpdf";
import type { PDFOperatorList } from "unpdf/pdfjs";
import type { Font } from "./fonts.ts";
import { type Corners, IDENTITY, intersect, type Matrix, mapRect, mapX, mapY, multiply } from "./matrix.ts";
import { ShapeCollector, type Shapes } from "./shapes.ts";
import { type PdfjsGlyph, placeGlyphs, type TextShow, type TextState } from "./text-shows.ts";

export type Operators = Awaited<ReturnType<typeof getResolvedPDFJS>>["OPS"];

export interface PageContext {
  operators: Operators;
  /** From the page's own space to what a viewer shows. */
  matrix: Matrix;
  bounds: Rect;
  fonts: ReadonlyMap<string, Font>;
  /** By the id of their marked content. */
  roles: ReadonlyMap<number, TextRole>;
}

export interface PaintedPage extends Shapes {
  shows: TextShow[];
  /** The ids of the annotations that drew text. */
  writtenAnnotations: Set<string>;
}

interface GraphicsState extends TextState {
  matrix: Matrix;
  leading: number;
  lineWidth: number;
  fillAlpha: number;
  strokeAlpha: number;
}

const UNIT_SQUARE: Corners = [0, 0, 1, 1];
/** Gradients and tilings have no one colour. */
const PATTERN_COLOR = "#808080";

/** Follows a page's operators as a renderer would, and notes where everything lands. */
export function interpret(list: PDFOperatorList, context: PageContext): PaintedPage {
  const interpreter = new Interpreter(context);
  list.fnArray.forEach((operator, index) => {
    interpreter.run(operator, list.argsArray[index]);
  });
  return interpreter.finish();
}

class Interpreter {
  readonly #context: PageContext;
  readonly #shapes = new ShapeCollector();
  readonly #shows: TextShow[] = [];
  readonly #writtenAnnotations = new Set<string>();
  readonly #saved: GraphicsState[] = [];
  readonly #roles: (TextRole | undefined)[] = [];
  #state: GraphicsState;
  #textMatrix = IDENTITY;
  #line = { x: 0, y: 0 };
  #pen = { x: 0, y: 0 };
  #clipsNextPath = false;
  #annotation: string | undefined;
  /** How many soft masks are being defined: what they paint is not on the page. */
  #maskDepth = 0;
  /**
   * Decoding images would cost more than all else, so pdf.js is told to leave them out. What remains of one is the
   * transform that placed it: a transform under which nothing is painted.
   */
  #isTransformUnused = false;

  constructor(context: PageContext) {
    this.#context = context;
    this.#state = initialState(context);
  }

  run(operator: number, args: PDFOperatorList["argsArray"][number]): void {
    const ops = this.#context.operators;
    const state = this.#state;
    switch (operator) {
      case ops.showText:
        this.#showText(args[0]);
        break;
      case ops.moveText:
        this.#moveText(args[0], args[1]);
        break;
      case ops.beginText:
        this.#setTextMatrix(IDENTITY);
        break;
      case ops.setTextMatrix:
        this.#setTextMatrix(args[0]);
        break;
      case ops.setFont:
        this.#setFont(args[0], args[1]);
        break;
      case ops.save:
        this.#saved.push({ ...state });
        break;
      case ops.restore:
      case ops.paintFormXObjectEnd:
        this.#restore();
        break;
      case ops.transform:
        this.#transform(args);
        break;
      case ops.constructPath:
        this.#paintPath(args[0], args[1][0], args[2]);
        break;
      case ops.setFillRGBColor:
        state.fill = args[0];
        break;
      case ops.setStrokeRGBColor:
        state.stroke = args[0];
        break;
      case ops.setFillColorN:
        state.fill = PATTERN_COLOR;
        break;
      case ops.setCharSpacing:
        state.charSpacing = args[0];
        break;
      case ops.setWordSpacing:
        state.wordSpacing = args[0];
        break;
      case ops.setHScale:
        state.horizontalScale = args[0] / 100;
        break;
      case ops.setLeading:
        state.leading = args[0];
        break;
      case ops.setLeadingMoveText:
        state.leading = -args[1];
        this.#moveText(args[0], args[1]);
        break;
      case ops.nextLine:
        this.#moveText(0, -state.leading);
        break;
      case ops.setTextRise:
        state.rise = args[0];
        break;
      case ops.setTextRenderingMode:
        state.renderingMode = args[0];
        break;
      case ops.setLineWidth:
        state.lineWidth = args[0];
        break;
      case ops.setGState:
        this.#setParameters(args[0]);
        break;
      case ops.clip:
      case ops.eoClip:
        this.#clipsNextPath = true;
        break;
      case ops.beginMarkedContent:
        this.#beginMarked(args[0]?.name ?? args[0], null);
        break;
      case ops.beginMarkedContentProps:
        this.#beginMarked(args[0], args[1]);
        break;
      case ops.endMarkedContent:
        this.#roles.pop();
        break;
      case ops.paintFormXObjectBegin:
        this.#beginForm(args[0], args[1]);
        break;
      case ops.beginGroup:
        if (args[0].smask) this.#maskDepth++;
        break;
      case ops.endGroup:
        if (args[0].smask) this.#maskDepth--;
        break;
      case ops.beginAnnotation:
        this.#beginAnnotation(args[0], multiply(args[2], args[3]));
        break;
      case ops.shadingFill:
        this.#isTransformUnused = false;
        break;
      case ops.paintSolidColorImageMask:
      case ops.paintInlineImageXObject:
      case ops.paintImageXObject:
        this.#paintPixel();
        break;
    }
  }

  finish(): PaintedPage {
    this.#noteImage();
    return { ...this.#shapes.finish(), shows: this.#shows, writtenAnnotations: this.#writtenAnnotations };
  }

  #transform(matrix: Matrix): void {
    this.#state.matrix = multiply(this.#state.matrix, matrix);
    this.#isTransformUnused = true;
  }

  #restore(): void {
    const restored = this.#saved.pop();
    if (!restored) return;
    if (restored.matrix !== this.#state.matrix) this.#noteImage();
    this.#state = restored;
  }

  #noteImage(): void {
    const { matrix, clip } = this.#state;
    if (this.#isTransformUnused && this.#maskDepth === 0) this.#shapes.addImage(mapRect(matrix, UNIT_SQUARE), clip);
    this.#isTransformUnused = false;
  }

  /** An image of one pixel is a way to draw a rule. */
  #paintPixel(): void {
    const { matrix, fill, clip } = this.#state;
    if (this.#maskDepth === 0) this.#shapes.addFill(mapRect(matrix, UNIT_SQUARE), fill, clip);
    this.#isTransformUnused = false;
  }

  #beginForm(matrix: Matrix | null, bounds: Corners | null): void {
    this.#saved.push({ ...this.#state });
    if (matrix) this.#transform(matrix);
    if (bounds) this.#clipTo(bounds);
  }

  #beginAnnotation(id: string, matrix: Matrix): void {
    this.#noteImage();
    this.#annotation = id;
    this.#state = { ...initialState(this.#context), matrix: multiply(this.#context.matrix, matrix) };
  }

  #beginMarked(tag: string, id: unknown): void {
    const role = typeof id === "number" ? this.#context.roles.get(id) : undefined;
    this.#roles.push(tag === "Artifact" ? tag : (role ?? this.#roles.at(-1)));
  }

  #clipTo(corners: Corners): void {
    this.#state.clip = intersect(this.#state.clip, mapRect(this.#state.matrix, corners));
  }

  #setParameters(parameters: [string, unknown][]): void {
    for (const [name, value] of parameters) {
      if (name === "Font" && Array.isArray(value)) this.#setFont(value[0], value[1]);
      if (typeof value !== "number") continue;
      if (name === "LW") this.#state.lineWidth = value;
      if (name === "ca") this.#state.fillAlpha = value;
      if (name === "CA") this.#state.strokeAlpha = value;
    }
  }

  #paintPath(paint: number, steps: ArrayLike<number> | null, bounds: Corners | null): void {
    const ops = this.#context.operators;
    const { matrix, clip, fill, stroke, fillAlpha, strokeAlpha, lineWidth } = this.#state;
    if (steps && paint !== ops.endPath) {
      this.#isTransformUnused = false;
      const fills = paint !== ops.stroke && paint !== ops.closeStroke && fillAlpha > 0;
      const strokes = paint !== ops.fill && paint !== ops.eoFill && strokeAlpha > 0;
      if (this.#maskDepth === 0) {
        this.#shapes.addPath(steps, {
          matrix,
          clip,
          fill: fills ? fill : null,
          stroke: strokes ? stroke : null,
          lineWidth: lineWidth * Math.sqrt(Math.abs(matrix[0] * matrix[3] - matrix[1] * matrix[2])),
        });
      }
    }
    if (this.#clipsNextPath && bounds && Number.isFinite(bounds[0])) this.#clipTo(bounds);
    this.#clipsNextPath = false;
  }

  #setFont(id: string, size: number): void {
    this.#state.font = this.#context.fonts.get(id);
    this.#state.fontSize = size;
  }

  #setTextMatrix(matrix: Matrix): void {
    this.#textMatrix = matrix;
    this.#line = { x: 0, y: 0 };
    this.#pen = { x: 0, y: 0 };
  }

  #moveText(x: number, y: number): void {
    this.#line = { x: this.#line.x + x, y: this.#line.y + y };
    this.#pen = { ...this.#line };
  }

  #showText(glyphs: (PdfjsGlyph | number)[]): void {
    const state = this.#state;
    this.#isTransformUnused = false;
    if (!state.font) return;
    const text = this.#textMatrix;
    const { x, y } = this.#pen;
    const matrix = multiply(state.matrix, [text[0], text[1], text[2], text[3], mapX(text, x, y), mapY(text, x, y)]);
    const { show, advance } = placeGlyphs(glyphs, state, state.font, matrix, this.#roles.at(-1));
    this.#pen[state.font.vertical ? "y" : "x"] += advance;
    if (this.#maskDepth > 0 || show.glyphs.length === 0 || !(show.style.size > 0)) return;
    this.#shows.push(show);
    if (this.#annotation) this.#writtenAnnotations.add(this.#annotation);
  }
}

function initialState({ matrix, bounds }: PageContext): GraphicsState {
  return {
    matrix,
    clip: bounds,
    fill: "#000000",
    stroke: "#000000",
    fillAlpha: 1,
    strokeAlpha: 1,
    lineWidth: 1,
    font: undefined,
    fontSize: 0,
    charSpacing: 0,
    wordSpacing: 0,
    horizontalScale: 1,
    leading: 0,
    rise: 0,
    renderingMode: 0,
  };
}
