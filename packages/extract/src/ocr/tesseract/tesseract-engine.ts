import { blankPage, type PositionedPage } from "@deepread/core";
import type { OcrEngine, PageToRead } from "../engine.ts";
import { scanPage } from "../pixels/sheet.ts";
import { missingLanguage } from "./language-data.ts";
import { isSquare } from "./languages.ts";
import { completed, withChineseLines } from "./read-sheet.ts";
import { type Recogniser, sureShareOf } from "./recogniser.ts";
import { refineLanguage } from "./refine-language.ts";
import { toPage } from "./to-page.ts";
import { type Habit, readUpright } from "./way-of-reading.ts";

/** A page that was read worse says nothing about the next. */
const MIN_SURE_TO_LEARN = 0.5;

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
    if (last?.file !== page.file) last = { file: page.file, habit: { turn: 0, languages: ["eng"], losses: new Map() } };
    const { habit } = last;
    const upright = await readUpright(reader, scan, habit, fixed);
    const { sheet, languages, lines } = fixed ? upright : await refineLanguage(reader, upright, habit);
    const mixed = fixed || isSquare(languages) ? lines : await withChineseLines(reader, sheet, lines);
    const whole = await completed(reader, sheet, mixed, languages);
    if (sureShareOf(whole.flat()) >= MIN_SURE_TO_LEARN) Object.assign(habit, { turn: sheet.turn, languages });
    return toPage(page, sheet, whole);
  }
  return { description: recogniser.name, read };
}
