import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { DeepreadError } from "@deepread/core";

/** Where the build puts the included languages. A run from source finds them in their packages instead. */
const BUNDLED_FOLDER = join(import.meta.dirname, "tessdata");

/** A language's data: a file in one of the folders, or else the included one. Nothing is ever downloaded. */
export function findLanguageFile(language: string, folders: string[]): string | undefined {
  const name = `${language}.traineddata`;
  const own = [...folders, BUNDLED_FOLDER]
    .flatMap((folder) => [join(folder, name), join(folder, `${name}.gz`)])
    .find(existsSync);
  if (own) return own;
  try {
    const manifest = createRequire(import.meta.url).resolve(`@tesseract.js-data/${language}/package.json`);
    return [join(dirname(manifest), "4.0.0_best_int", `${name}.gz`)].find(existsSync);
  } catch {
    return undefined;
  }
}

export const howToInstall = (language: string): string =>
  `put ${language}.traineddata in the folder OCR_DATA_DIR, or install the language for the Tesseract program`;

export function missingLanguage(language: string): DeepreadError {
  return new DeepreadError(
    "invalid_settings",
    `OCR has no data for the language "${language}": ${howToInstall(language)}.`,
  );
}

/** Both engines want all their languages in one folder, so they are unpacked into one for as long as `use` takes. */
export async function withLanguageFolder<Result>(
  languages: string[],
  folders: string[],
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "deepread-ocr-"));
  try {
    for (const language of languages) {
      const file = findLanguageFile(language, folders);
      if (!file) throw missingLanguage(language);
      const data = await readFile(file);
      await writeFile(join(folder, `${language}.traineddata`), file.endsWith(".gz") ? gunzipSync(data) : data);
    }
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
