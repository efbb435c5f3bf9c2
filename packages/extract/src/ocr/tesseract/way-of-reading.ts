import { DeepreadError } from "@deepread/core";
import { heightOf, stacked, widthOf } from "../pixels/bitmap.ts";
import { denseStretchesOf, type InkLine } from "../pixels/ink-lines.ts";
import { prepareSheet, type Scan, type Sheet, type Turn } from "../pixels/sheet.ts";
import { sumOf } from "../statistics.ts";
import { howToInstall } from "./language-data.ts";
import { ACCENTED_LANGUAGES, LANGUAGES_BY_SCRIPT, latinLanguagesOf } from "./languages.ts";
import { type Reader, readLines, readWhole } from "./read-sheet.ts";
import { confidenceOf, type WordLine } from "./recogniser.ts";

/** How the file's last page was read. */
export interface Habit {
  turn: Turn;
  languages: string[];
}

interface Way {
  sheet: Sheet;
  languages: string[];
}

export interface Reading extends Way {
  lines: WordLine[];
}

export interface Knowledge {
  /** The languages that the user named. */
  fixed: string[] | undefined;
  habit: Habit | undefined;
}

/** Clean print in the right language scores over 85; print upside down or in another script, under 60. */
const CONFIDENT = 78;
const LEGIBLE = 50;
/** Another way must beat the first by this much on a sample before the page is read again. */
const CLEAR_GAIN = 4;

const scoreOf = (lines: WordLine[]): number => confidenceOf(lines.flat());
const textOf = (lines: WordLine[]): string =>
  lines
    .flat()
    .map(({ text }) => text)
    .join(" ");

/**
 * Reads the page in the way that its pixels and the last page suggest, which is nearly always right and costs nothing
 * extra. Only a poor result has other turns and languages tried, each on a few lines.
 */
export async function readBestWay(reader: Reader, scan: Scan, { fixed, habit }: Knowledge): Promise<Reading> {
  const wayAt = (turn: Turn): Way => {
    const sheet = prepareSheet(scan, turn);
    return { sheet, languages: fixed ?? likelyLanguages(sheet, habit) };
  };
  const read = async (way: Way): Promise<Reading> => ({
    ...way,
    lines: await readWhole(reader, way.sheet, way.languages),
  });
  const readIfBetter = async (reading: Reading, others: Way[], gain = CLEAR_GAIN): Promise<Reading> => {
    const best = await bestOnSample(reader, [reading, ...others], gain);
    return best === reading ? reading : read(best);
  };

  const firstWay = scan.isSideways
    ? await bestOnSample(reader, [wayAt(90), wayAt(270)], 0)
    : wayAt(habit?.turn === 180 ? 180 : 0);
  let reading = await read(firstWay);
  if (scoreOf(reading.lines) < CONFIDENT && sampleOf(reading.sheet).length > 0) {
    const turns: Turn[] = scoreOf(reading.lines) < LEGIBLE || scan.isSideways ? [0, 90, 180, 270] : [0, 180];
    const turned = turns.filter((turn) => turn !== firstWay.sheet.turn).map(wayAt);
    reading = await readIfBetter(reading, turned, 2 * CLEAR_GAIN);
    if (!fixed && scoreOf(reading.lines) < CONFIDENT)
      reading = await readIfBetter(reading, await inOtherScripts(reader, reading));
  }
  return fixed ? reading : readIfBetter(reading, inOtherLatinLanguages(reader, reading), 0.5);
}

/** Of the ink's length. Formulas and pictures have dense stretches too, but few. */
const MIN_DENSE_SHARE = 0.1;

function likelyLanguages({ bitmap, lines }: Sheet, habit: Habit | undefined): string[] {
  const dense = sumOf(lines.flatMap((line) => denseStretchesOf(bitmap, line)).map(widthOf));
  const isDense = dense > MIN_DENSE_SHARE * sumOf(lines.map(widthOf));
  if (habit && !isLatin(habit.languages) && (isDense || dense > 0)) return habit.languages;
  if (isDense) return ["chi_sim", "eng"];
  return habit?.languages ?? ["eng"];
}

const isLatin = ([main = ""]: string[]): boolean => main === "eng" || ACCENTED_LANGUAGES.includes(main);

/** In glyphs: fewer in a row may be anything. */
const MIN_SAMPLE_LINE = 4;
const SAMPLE_LINES = 5;

function longestLines({ lines, glyphSize }: Sheet): InkLine[] {
  return lines
    .filter(
      (line) =>
        line.glyphs.length >= MIN_SAMPLE_LINE && heightOf(line) <= 5 * glyphSize && widthOf(line) > 2 * heightOf(line),
    )
    .sort((a, b) => b.glyphs.length - a.glyphs.length);
}

const sampleOf = (sheet: Sheet): InkLine[] => longestLines(sheet).slice(0, SAMPLE_LINES);

/** The first way, unless another beats it by `gain`. */
async function bestOnSample(reader: Reader, [first, ...others]: [Way, ...Way[]], gain: number): Promise<Way> {
  if (others.length === 0) return first;
  const score = async ({ sheet, languages }: Way): Promise<number> =>
    scoreOf(await readLines(reader, sheet, sampleOf(sheet), languages));
  let best = { way: first, score: (await score(first)) + gain };
  for (const way of others) {
    const candidate = { way, score: await score(way) };
    if (candidate.score > best.score) best = candidate;
  }
  return best.way;
}

/** The script detector wants some hundred characters. */
const SCRIPT_SAMPLE_LINES = 12;

async function inOtherScripts({ recogniser, signal }: Reader, { sheet, languages, lines }: Reading): Promise<Way[]> {
  const sample = stacked(sheet.bitmap, longestLines(sheet).slice(0, SCRIPT_SAMPLE_LINES), sheet.glyphSize).bitmap;
  const script = (await recogniser.detectScript(sample, signal)) ?? "";
  const wanted = LANGUAGES_BY_SCRIPT[script] ?? [];
  const [usual] = wanted;
  if (usual && !wanted.some(recogniser.has) && scoreOf(lines) < LEGIBLE + 10) {
    throw new DeepreadError("ocr_failed", `its script is ${script}, for which OCR has no data: ${howToInstall(usual)}`);
  }
  const candidates = [...new Set([...wanted, "chi_sim", ...(isLatin(languages) ? [] : ["chi_tra"]), "eng"])];
  return candidates
    .filter((language) => recogniser.has(language) && language !== languages[0])
    .map((language) => ({ sheet, languages: [...new Set([language, "eng"])] }));
}

/** Accents that the data lacks cost a word its confidence. Above this, a short text has none. */
const FLAWLESS = 90;

function inOtherLatinLanguages({ recogniser }: Reader, { sheet, languages, lines }: Reading): Way[] {
  if (!isLatin(languages)) return [];
  const possible = latinLanguagesOf(textOf(lines));
  if (possible.length > 1 && (scoreOf(lines) >= FLAWLESS || !/\p{L}{4}/u.test(textOf(lines)))) return [];
  return possible
    .filter((language) => language !== languages[0] && recogniser.has(language))
    .map((language) => ({ sheet, languages: [language] }));
}
