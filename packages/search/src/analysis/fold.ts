/** One spelling for text that users take to be the same. Indices hold folded text, so a change needs a new version. */

import { Converter } from "opencc-js/t2cn";

export interface Span {
  start: number;
  end: number;
}

/** A character beyond ASCII, with the marks and the parts of a Korean syllable that belong to it. */
const CLUSTER = /\P{ASCII}[\p{M}\u1160-\u11ff\uff9e\uff9f]*/gu;
/** This gets through plain text several times as fast as `CLUSTER` does. */
const BEYOND_ASCII = /[\x80-\uffff]+/g;
/** Accents, and the vowel signs of Hebrew and Arabic. U+0338 stays, because it is the stroke of "≠". */
const ACCENT = /[\u0300-\u0337\u0339-\u036f]|(?=\p{M})[\u0591-\u05c7\u064b-\u0670]/gu;
/** The last is the stroke that lengthens an Arabic word. */
const INVISIBLE = /[\u00ad\u200b-\u200f\u2060\ufeff\u0640]/g;

/** Letters that Unicode does not take apart, and signs of which a user cannot know the one that a document has. */
const PLAIN_FORMS = new Map(
  Object.entries({
    ...{ ss: "ß", ae: "æ", oe: "œ", th: "þ", o: "ø", l: "ł", d: "đð", i: "ı", h: "ħ", t: "ŧ", σ: "ς" },
    ...{ "'": "’‘ʼ´", '"': "“”„", "-": "‐‒–—−" },
  }).flatMap(([plain, forms]) => Array.from(forms, (form) => [form, plain] as const)),
);

/** More than the characters in use in any script. */
const CLUSTERS_KEPT = 50_000;
const folded = new Map<string, string>();

/** In lower case, without accents, ligatures or full-width forms, and with Chinese in simplified characters. */
export const fold = (text: string): string => text.replace(BEYOND_ASCII, foldClusters).toLowerCase();

const foldClusters = (text: string): string => text.replace(CLUSTER, foldCluster);

function foldCluster(cluster: string): string {
  let plain = folded.get(cluster);
  if (plain === undefined) {
    if (folded.size === CLUSTERS_KEPT) folded.clear();
    plain = PLAIN_FORMS.get(cluster) ?? plainFormOf(cluster);
    folded.set(cluster, plain);
  }
  return plain;
}

function plainFormOf(cluster: string): string {
  // Raised figures and fractions keep their form, or "10²" would be found as 102.
  const bare = cluster
    .normalize(/^\p{No}/u.test(cluster) ? "NFD" : "NFKD")
    .toLowerCase()
    .replace(ACCENT, "")
    .replace(INVISIBLE, "")
    .normalize("NFC");
  return Array.from(bare, (each) =>
    /\p{sc=Han}/u.test(each) ? simplified(each) : (PLAIN_FORMS.get(each) ?? each),
  ).join("");
}

let converters: ((text: string) => string)[] | undefined;

/**
 * Characters are converted alone, so that a part of a phrase folds as it does within the whole. A second round is
 * needed because a few simplified characters are also regional forms of others.
 */
function simplified(character: string): string {
  converters ??= [Converter({ from: "tw", to: "cn" }), Converter({ from: "hk", to: "cn" })];
  return [...converters, ...converters].reduce((text, convert) => convert(text), character);
}

/** Where spans of `fold(text)`, in ascending order, stand in `text`. A span that holds part of a ligature gets it all. */
export function unfoldSpans(text: string, spans: Span[]): Span[] {
  const clusters = text.matchAll(CLUSTER);
  let cluster = clusters.next().value;
  /** How much longer the folded text is, up to `cluster`. */
  let shift = 0;
  const unfold = (position: number, isEnd: boolean): number => {
    for (; cluster; cluster = clusters.next().value) {
      const { 0: source, index } = cluster;
      const { length } = foldCluster(source);
      if (position < index + shift + length) {
        if (position > index + shift) return isEnd ? index + source.length : index;
        break;
      }
      shift += length - source.length;
    }
    return position - shift;
  };
  return spans.map(({ start, end }) => ({ start: unfold(start, false), end: unfold(end, true) }));
}
