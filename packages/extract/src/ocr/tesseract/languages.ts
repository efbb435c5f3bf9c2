import { francAll } from "franc-min";

/** Tesseract's languages for each script that it can name, the most used first. */
export const LANGUAGES_BY_SCRIPT: Record<string, string[]> = {
  Han: ["chi_sim", "chi_tra"],
  Japanese: ["jpn"],
  Katakana: ["jpn"],
  Hiragana: ["jpn"],
  Korean: ["kor"],
  Hangul: ["kor"],
  Cyrillic: ["rus", "ukr", "bul", "srp"],
  Arabic: ["ara", "fas", "urd"],
  Hebrew: ["heb"],
  Greek: ["ell"],
  Devanagari: ["hin", "mar", "nep"],
  Bengali: ["ben"],
  Tamil: ["tam"],
  Telugu: ["tel"],
  Kannada: ["kan"],
  Malayalam: ["mal"],
  Thai: ["tha"],
};

/** Languages in Latin letters whose accents the English data lacks. Tesseract and the detector give them the same codes. */
export const ACCENTED_LANGUAGES = "fra deu spa por ita pol ces nld swe hun ron tur vie hrv".split(" ");

/** In letters. The detector is a guess on less than a sentence or two. */
const ENOUGH_TO_TELL = 120;
/** The detector's scores are relative to the best; English is given the benefit of the doubt. */
const ENGLISH_MARGIN = 0.95;

/** The languages in Latin letters that a text may be in; all of them if it is too short to tell. */
export function latinLanguagesOf(text: string): string[] {
  const words = text.match(/\p{sc=Latin}{2,}/gu)?.join(" ") ?? "";
  if (words.length < ENOUGH_TO_TELL) return ["eng", ...ACCENTED_LANGUAGES];
  const ranking = francAll(words, { only: ["eng", ...ACCENTED_LANGUAGES] });
  const isEnglish = ranking.some(([language, score]) => language === "eng" && score >= ENGLISH_MARGIN);
  return [isEnglish ? "eng" : (ranking[0]?.[0] ?? "eng")];
}
