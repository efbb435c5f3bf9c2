import { blankPage, type PositionedPage } from "@deepread/core";
import type { OcrEngine, PageToRead } from "../engine.ts";
import { scanPage } from "../pixels/sheet.ts";
import { missingLanguage } from "./language-data.ts";
import { completed } from "./read-sheet.ts";
import type { Recogniser } from "./recogniser.ts";
import { toPage } from "./to-page.ts";
import { type Habit, readBestWay } from "./way-of-reading.ts";

/** `languageSetting` is `auto`, or Tesseract's codes joined by `+`. */
export function tesseractEngine(recogniser: Recogniser, languageSetting: string): OcrEngine {
  const fixed = languageSetting === "auto" ? undefined : languageSetting.split("+");
  const missing = fixed?.find((language) => !recogniser.has(language));
  if (missing) throw missingLanguage(missing);
  let last: { file: string; habit: Habit } | undefined;

  async function read(page: PageToRead, signal: AbortSignal): Promise<PositionedPage> {
    const scan = await scanPage(page);
    if (!scan) return blankPage(page.number, page.width, page.height);
    const reader = { recogniser, signal };
    const habit = last?.file === page.file ? last.habit : undefined;
    const { sheet, languages, lines } = await readBestWay(reader, scan, { fixed, habit });
    last = { file: page.file, habit: { turn: sheet.turn, languages } };
    return toPage(page, sheet, await completed(reader, sheet, lines, languages));
  }
  return { description: recogniser.name, read };
}
