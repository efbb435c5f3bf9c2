// CPU time of the whole parse, beside that of pdf.js alone and of liteparse. Linux only.
import { globSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { ocrSettingsSchema, type PictureReading, type PositionedExtraction } from "@deepread/core";
import { readPages, readPicture } from "@deepread/extract/ocr";
import { extractPdf, picturesOfPdf } from "@deepread/extract/pdf";
import { buildDocument } from "@deepread/structure";
import { addPictures } from "@deepread/structure/add-pictures";
import { layOutPicture } from "@deepread/structure/lay-out-picture";
import { readArguments, stop } from "./support/arguments.ts";
import { startBareUnpdf } from "./support/bare-unpdf.ts";
import { withCpu } from "./support/cpu.ts";

const USAGE = "npm run bench:parse -- FOLDER [--only GLOB] [--liteparse FOLDER_WHERE_IT_IS_INSTALLED]";
const { folder, flags } = readArguments(USAGE, { only: { type: "string" }, liteparse: { type: "string" } });
const settings = ocrSettingsSchema.parse(process.env);

const PARTS = ["bare", "liteparse", "extract", "structure", "look", "ocr"] as const;
/** CPU seconds. `look` is the search for print in pictures, and `ocr` the reading of those that have some. */
type Times = Record<(typeof PARTS)[number] | "pages", number>;

await using unpdf = startBareUnpdf();

async function loadLiteparse(home: string): Promise<(bytes: Uint8Array) => Promise<unknown>> {
  const path = createRequire(join(resolve(home), "index.js")).resolve("@llamaindex/liteparse");
  const { LiteParse } = await import(pathToFileURL(path).href);
  const parser = new LiteParse({ ocrEnabled: false, outputFormat: "markdown", quiet: true });
  return (bytes) => parser.parse(bytes);
}
const liteparse = flags.liteparse ? await loadLiteparse(flags.liteparse) : undefined;

const scannedPages = ({ pages }: PositionedExtraction): number[] =>
  pages.filter((page) => page.needs_ocr).map((page) => page.number);

/** Pages with no text of their own are not read by OCR, as the other two parsers do not read them either. */
async function timeOurs(bytes: Uint8Array, name: string): Promise<Omit<Times, "bare" | "liteparse">> {
  const [extraction, extract] = await withCpu(() => extractPdf(bytes, { skipsPictures: true }));
  const { pages, page_count } = extraction;
  const known = scannedPages(extraction);
  const allCharts = settings.OCR_CHARTS === "all";
  const [pictures, look] = await withCpu(() => picturesOfPdf(bytes, pages, page_count, { allCharts }));
  const [readings, ocr] = await withCpu(async () => {
    const found = scannedPages(extraction).filter((number) => !known.includes(number));
    if (found.length > 0) await readPages(bytes, found, { settings });
    const read: PictureReading[] = [];
    for (const [index, { image }] of pictures.entries()) {
      if (!image) continue;
      const { page, frame } = await readPicture(image, name, settings);
      read[index] = layOutPicture(page, frame, image);
    }
    return read;
  });
  const [, structure] = await withCpu(() =>
    addPictures(buildDocument({ ...extraction, pictures }), pictures, readings),
  );
  return { pages: page_count, extract, structure, look, ocr };
}

async function timeAll(name: string): Promise<Times> {
  const bytes = readFileSync(join(folder, name));
  const ours = await timeOurs(bytes, name);
  const [, bare] = await withCpu(() => unpdf.readOperators(bytes));
  const [, other] = await withCpu(() => liteparse?.(bytes));
  return { ...ours, bare, liteparse: other };
}

function report(name: string, times: Times): void {
  const { pages, bare, extract, structure, look, ocr } = times;
  const parts = PARTS.map((part) => `${part} ${((1000 * times[part]) / pages).toFixed(1).padStart(5)}`);
  const whole = extract + structure + look + ocr;
  const ratios = [
    `${(whole / bare).toFixed(2)} x bare`,
    ...(liteparse ? [`${(whole / times.liteparse).toFixed(2)} x liteparse`] : []),
    `pictures add ${((100 * (look + ocr)) / (extract + structure)).toFixed(1)}%`,
  ];
  console.log(`${parts.join("  ")} ms/page; ${ratios.join(", ")}; ${pages} pages: ${name}`);
}

const names = globSync(flags.only ?? "*.pdf", { cwd: folder }).sort();
// A worker parses many files, so all sides are compiled on one before any is timed.
await timeAll(names[0] ?? stop(`No file in ${folder} was chosen.`));
const total: Times = { pages: 0, bare: 0, liteparse: 0, extract: 0, structure: 0, look: 0, ocr: 0 };
for (const name of names) {
  const times = await timeAll(name);
  report(name, times);
  for (const key of [...PARTS, "pages"] as const) total[key] += times[key];
}
report("in all", total);
