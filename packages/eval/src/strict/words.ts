import { z } from "zod";

export const WIDE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;
const ARTICLES = /^(a|an|the)$/;
/** The sign is part of a name such as C++, and of a grade such as BBB-. */
const SIGNED_WORD = String.raw`\p{L}[+#]+|[a-f]{1,3}[-+](?![\p{L}\d])`;
const WORD = new RegExp(String.raw`${SIGNED_WORD}|\d+(?:\.\d+)+|[\p{L}\p{M}\p{N}]+`, "gu");

/** Words between single spaces. A wide character is a word, since no space says where those end. */
export function wordsOf(text: string, articles?: RegExp): string {
  const words = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/(?<=\d),(?=\d{3})|['’]/g, "")
    .replace(/[−–]/g, "-")
    .replace(WIDE, " $& ")
    .match(WORD);
  const telling = words?.filter((word) => !articles?.test(word));
  return ` ${(telling?.length ? telling : (words ?? [text])).join(" ")} `;
}

export const normalised = (text: string): string => wordsOf(text, ARTICLES);

export function statesText(given: string, wanted: string): boolean {
  // The letter of "Class A" is no article.
  const articles = /\S\s+A\b/.test(wanted) ? /^(an|the)$/ : ARTICLES;
  return wordsOf(given, articles).includes(wordsOf(wanted, articles));
}

const jsonListSchema = z.array(z.union([z.string(), z.number().transform(String)]));

function writtenList(answer: string): string[] | undefined {
  try {
    return jsonListSchema.parse(JSON.parse(answer));
  } catch {
    const quoted = /^\[\s*["'].*\]$/s.test(answer) ? answer.match(/(?<=[[,]\s*)(["']).*?\1(?=\s*[,\]])/gs) : null;
    return quoted?.map((member) => member.slice(1, -1));
  }
}

/** The members of a list, written as JSON, as Python prints it, or between separators; else the one text. */
export function membersOf(answer: string, separator = /[;；、|]/): string[] {
  const filled = (writtenList(answer) ?? answer.split(separator)).map((member) => member.trim()).filter(Boolean);
  return filled.length > 0 ? filled : [answer];
}
