import { createRequire } from "node:module";
import { type OcrSettings, ocrSettingsSchema, type PositionedPage } from "@deepread/core";
import { type Canvas, createCanvas, GlobalFonts, type SKRSContext2D } from "@napi-rs/canvas";
import { PDFDocument } from "pdf-lib";

for (const style of ["Regular", "Bold"]) {
  GlobalFonts.registerFromPath(
    createRequire(import.meta.url).resolve(`pdfjs-dist/standard_fonts/LiberationSans-${style}.ttf`),
    style,
  );
}

/** In points: small, since the engine's time grows with the page. */
export const SIDE = 288;
const SCALE = 200 / 72;

export type Write = (text: string, x: number, baseline: number, size?: number, style?: "Regular" | "Bold") => void;

/** A square page at 200 dpi, drawn in points and turned clockwise by `degrees`. */
export function scan(draw: (write: Write, context: SKRSContext2D) => void, degrees = 0): Canvas {
  const canvas = createCanvas(Math.round(SIDE * SCALE), Math.round(SIDE * SCALE));
  const context = canvas.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = "black";
  context.translate(canvas.width / 2, canvas.height / 2);
  context.rotate((degrees * Math.PI) / 180);
  context.translate(-canvas.width / 2, -canvas.height / 2);
  context.scale(SCALE, SCALE);
  draw((text, x, baseline, size = 10, style = "Regular") => {
    context.font = `${size}px ${style}`;
    context.fillText(text, x, baseline);
  }, context);
  return canvas;
}

export const PROSE = [
  "The tenant shall pay the rent on the fifth day",
  "of each month, and interest is due on arrears.",
];

export function scanOfLines(lines: string[], degrees = 0): Canvas {
  return scan((write) => {
    for (const [index, line] of lines.entries()) write(line, 40, 120 + 14 * index);
  }, degrees);
}

/** A PDF with one picture on each page; `alter` may add to it. */
export async function pdfOf(scans: Canvas[], alter?: (pdf: PDFDocument) => void): Promise<Uint8Array> {
  const pdf = await PDFDocument.create();
  for (const canvas of scans) {
    const image = await pdf.embedJpg(new Uint8Array(canvas.toBuffer("image/jpeg")));
    pdf.addPage([SIDE, SIDE]).drawImage(image, { width: SIDE, height: SIDE });
  }
  alter?.(pdf);
  return pdf.save();
}

export const textOf = (page: PositionedPage | undefined): string => page?.runs.map(({ text }) => text).join(" ") ?? "";

export const withSettings = (settings: Partial<OcrSettings>): { settings: OcrSettings } => ({
  settings: ocrSettingsSchema.parse(settings),
});
