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

type Handler = (args: PDFOperatorList["argsArray"][number]) => unknown;

const UNIT_SQUARE: Corners = [0, 0, 1, 1];
/** Gradients and tilings have no one colour. */
const PATTERN_COLOR = "#808080";

/** Follows a page's operators as a renderer would, and notes where everything lands. */
export function interpret(list: PDFOperatorList, context: PageContext): PaintedPage {
  const interpreter = new Interpreter(context);
  const byCode: (Handler | undefined)[] = [];
  for (const [name, handler] of Object.entries(interpreter.handlers)) {
    byCode[context.operators[name as keyof Operators]] = handler;
  }
  const { fnArray, argsArray } = list;
  for (let index = 0; index < fnArray.length; index++) byCode[fnArray[index] ?? 0]?.(argsArray[index]);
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

  /** What each operator that matters does. */
  readonly handlers: Partial<Record<keyof Operators, Handler>> = {
    showText: (args) => this.#showText(args[0]),
    moveText: (args) => this.#moveText(args[0], args[1]),
    beginText: () => this.#setTextMatrix(IDENTITY),
    setTextMatrix: (args) => this.#setTextMatrix(args[0]),
    setFont: (args) => this.#setFont(args[0], args[1]),
    save: () => this.#saved.push({ ...this.#state }),
    restore: () => this.#restore(),
    transform: (args) => this.#transform(args),
    constructPath: (args) => this.#paintPath(args[0], args[1][0], args[2]),
    setFillRGBColor: (args) => this.#set("fill", args[0]),
    setStrokeRGBColor: (args) => this.#set("stroke", args[0]),
    setFillColorN: () => this.#set("fill", PATTERN_COLOR),
    setCharSpacing: (args) => this.#set("charSpacing", args[0]),
    setWordSpacing: (args) => this.#set("wordSpacing", args[0]),
    setHScale: (args) => this.#set("horizontalScale", args[0] / 100),
    setLeading: (args) => this.#set("leading", args[0]),
    setLeadingMoveText: (args) => {
      this.#set("leading", -args[1]);
      this.#moveText(args[0], args[1]);
    },
    nextLine: () => this.#moveText(0, -this.#state.leading),
    setTextRise: (args) => this.#set("rise", args[0]),
    setTextRenderingMode: (args) => this.#set("renderingMode", args[0]),
    setLineWidth: (args) => this.#set("lineWidth", args[0]),
    setGState: (args) => this.#setParameters(args[0]),
    clip: () => this.#clipNextPath(),
    eoClip: () => this.#clipNextPath(),
    beginMarkedContent: (args) => this.#beginMarked(args[0]?.name ?? args[0], null),
    beginMarkedContentProps: (args) => this.#beginMarked(args[0], args[1]),
    endMarkedContent: () => this.#roles.pop(),
    paintFormXObjectBegin: (args) => this.#beginForm(args[0], args[1]),
    paintFormXObjectEnd: () => this.#restore(),
    beginGroup: (args) => args[0].smask && this.#maskDepth++,
    endGroup: (args) => args[0].smask && this.#maskDepth--,
    beginAnnotation: (args) => this.#beginAnnotation(args[0], multiply(args[2], args[3])),
    shadingFill: () => {
      this.#isTransformUnused = false;
    },
    paintSolidColorImageMask: () => this.#paintPixel(),
    paintInlineImageXObject: () => this.#paintPixel(),
    paintImageXObject: () => this.#paintPixel(),
  };

  finish(): PaintedPage {
    this.#noteImage();
    return { ...this.#shapes.finish(), shows: this.#shows, writtenAnnotations: this.#writtenAnnotations };
  }

  #set<Key extends keyof GraphicsState>(key: Key, value: GraphicsState[Key]): void {
    this.#state[key] = value;
  }

  #clipNextPath(): void {
    this.#clipsNextPath = true;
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
