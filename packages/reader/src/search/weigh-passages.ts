import type { ParsedDocument } from "@deepread/core";
import { type IndexedPassage, MAX_TERM_WEIGHT, type Passage } from "@deepread/store";
import type { Language } from "./language.ts";
import { wordsOf } from "./words.ts";

const E = (k: string, d: number): number => Number(process.env[k] ?? d);

const K1 = E("K1", 1.2);
const B = E("B", 0.5);
const HEADING_MENTIONS = E("HM", 1);
const HEADING_DECAY = E("HD", 0.5);

export const STEPS_PER_POINT = 32;

export const toSteps = (points: number): number =>
  Math.min(Math.max(Math.round(points * STEPS_PER_POINT), 1), MAX_TERM_WEIGHT);

export const rarity = (holding: number, all: number): number => Math.log(1 + (all - holding + 0.5) / (holding + 0.5));

export function weighPassages(
  name: string,
  tree: ParsedDocument,
  passages: Passage[],
  language: Language,
): IndexedPassage[] {
  const termsOf = (text: string): string[] => wordsOf(text).map(language.term);
  const pairsOf = (text: string): string[] => {
    const t = wordsOf(text)
      .filter((w) => w.kind === "letters" && !language.isStopWord(w))
      .map(language.term);
    return t.slice(1).map((x, i) => `${t[i]}_${x}`);
  };
  const initialsOf = (text: string): string[] => {
    const w = wordsOf(text.replace(/\(.*?\)/g, "")).filter((w) => w.kind === "letters");
    const out: string[] = [];
    for (const l of [w, w.filter((x) => !language.isStopWord(x))])
      if (l.length <= 7)
        for (let a = 0; a < l.length; a++)
          for (let b = a + 3; b <= l.length; b++)
            if (l.length - (b - a) <= 2)
              out.push(
                `_${l
                  .slice(a, b)
                  .map((x) => x.text[0])
                  .join("")}`,
              );
    return out;
  };
  const texts = passages.map(({ text }) => termsOf(text));
  const lengths = passages.map((_, i) => (texts[i] ?? []).reduce((s, t) => s + (/^\d/.test(t) ? E("NL", 1) : 1), 0));
  const meanLength = lengths.reduce((sum, n) => sum + n, 0) / texts.length || 1;
  const holding = new Map<string, number>();
  const own = new Set(termsOf(E("TN", 0) ? `${name} ${tree.title}` : name));
  const [TD, PAD, CM, TP, RL, MINL, HX] = [
    E("TD", 1),
    E("PAD", 0),
    E("CM", 0),
    E("TP", 1),
    E("RL", 0),
    E("MINL", 0),
    E("HX", 0),
  ];
  const PW = E("PW", 0),
    AW = E("AW", 0),
    PA = E("PA", 0);

  const mentions = passages.map(({ path, text, sec_id, para_idx }, position) => {
    const terms = texts[position] ?? [];
    const paragraph = tree.sections[sec_id]?.paragraphs[para_idx];
    const each = 1 / (1 - B + (B * Math.max(lengths[position] ?? 0, MINL * meanLength)) / meanLength);
    const counts = new Map<string, number>();
    const add = (ts: Iterable<string>, n: number): void => {
      if (n) for (const t of ts) counts.set(t, (counts.get(t) ?? 0) + n);
    };
    add(terms, each);
    const labels = paragraph?.table ? text.split("\n").map((l) => l.split(" | ")[0] ?? "") : [];
    const extra = (t: string): string[] => [...(PW ? pairsOf(t) : []), ...(AW ? initialsOf(t) : [])];
    add(new Set(labels.flatMap(termsOf)), RL);
    add(new Set(labels.flatMap(extra)), 1);
    if (PA && !paragraph?.table) add(pairsOf(text), each);
    const caption = paragraph?.table?.caption ?? "";
    add(new Set([...termsOf(caption), ...extra(caption)]), CM);
    path.forEach((title, depth) =>
      add(new Set([...termsOf(title), ...extra(title)]), HEADING_MENTIONS * HEADING_DECAY ** (path.length - 1 - depth)),
    );
    for (const [term, count] of counts) holding.set(term, (holding.get(term) ?? 0) + Math.min(count / each, 1));
    return counts;
  });
  const headingDf = new Map<string, number>();
  for (const s of tree.sections)
    for (const t of new Set(termsOf(s.title))) headingDf.set(t, (headingDf.get(t) ?? 0) + 1);

  return passages.map((passage, position) => {
    const terms = mentions[position] ?? new Map<string, number>();
    const paragraph = tree.sections[passage.sec_id]?.paragraphs[passage.para_idx];
    const prior = (paragraph?.table ? TP : 1) * Math.min(1, ((texts[position]?.length ?? 0) + 1) / 20) ** E("SH", 0);
    const head = new Set(termsOf(passage.path.at(-1) ?? ""));
    for (const [term, count] of terms) {
      const inHead = head.has(term)
        ? (HX * rarity(headingDf.get(term) ?? 0, tree.sections.length)) / Math.sqrt(head.size)
        : 0;
      terms.set(
        term,
        toSteps(
          prior *
            (own.has(term) ? TD : 1) *
            (inHead + (rarity(holding.get(term) ?? 0, passages.length + PAD) * count * (K1 + 1)) / (count + K1)),
        ),
      );
    }
    return { ...passage, terms };
  });
}
