import { LIMITS } from "@deepread/core";
import { type Canvas, createCanvas, DOMMatrix, Path2D, type SKRSContext2D } from "@napi-rs/canvas";
import { type DocumentInitParameters, registerImageDecoders } from "unpdf";

interface Surface {
  canvas: Canvas;
  context: SKRSContext2D;
}

/** Gives pdf.js the scratch canvases on which it composes images, masks and patterns. */
class CanvasFactory {
  create(width: number, height: number): Surface {
    const canvas = createCanvas(width, height);
    return { canvas, context: canvas.getContext("2d") };
  }

  getNoAlphaContext(canvas: Canvas): SKRSContext2D {
    return canvas.getContext("2d");
  }

  reset({ canvas }: Surface, width: number, height: number): void {
    canvas.width = width;
    canvas.height = height;
  }

  /** The pixels lie outside the heap, where the collector does not feel them. */
  destroy(surface: Surface): void {
    this.reset(surface, 1, 1);
  }
}

/** Also sets up what pdf.js expects of a browser when it draws. */
export function renderingParameters(): Partial<DocumentInitParameters> {
  registerImageDecoders();
  Object.assign(globalThis, { DOMMatrix, Path2D });
  return { CanvasFactory, maxImageSize: LIMITS.imagePixels };
}
