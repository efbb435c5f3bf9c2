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

/** Documents in any script have English words and Latin letters in them. */
export const withEnglish = (language: string): string[] => [...new Set([language, "eng"])];

export const isSquare = ([main = ""]: string[]): boolean => /^(chi_|jpn|kor)/.test(main);

/** The detector's scores are relative to the best. Without their accents, related languages come this close. */
const CLOSE_SECOND = 0.95;

/** The language that a text is most likely in, and a close second if there is one. */
export function likeliestOf(languages: string[], text: string): string[] {
  const ranking = francAll(text.match(/\p{sc=Latin}+/gu)?.join(" ") ?? "", { only: languages });
  return ranking
    .flatMap(([language, score]) => (score >= CLOSE_SECOND && languages.includes(language) ? language : []))
    .slice(0, 2);
}
