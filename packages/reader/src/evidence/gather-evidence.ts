import type { Citation, Hit } from "@deepread/core";
import { type Inquiry, record } from "../loop/inquiry.ts";
import { placeKey } from "../loop/state.ts";
import { languageOf, loadLanguage } from "../search/language.ts";
import { hitAt, hitText, type OpenDocument } from "../show/passage.ts";
import { placeLine, remembered } from "../show/text.ts";
import { openDocument } from "../tools/tool.ts";
import { type Excerpt, excerptOf, type Scorer, scorerFor } from "./excerpt.ts";

/** More than are shown, so that a section's second hit is not missed. */
const CANDIDATES = 10;
/** With these, the evidence fits on one screen. */
const MOST_SECTIONS = 4;
const PARAGRAPHS_PER_SECTION = 2;
const LONGEST_QUERY = 10_000;

const languageCodeOf = remembered(languageOf);

/** Does without a model what one would do first: locates the best sections, and reads each for its best paragraphs. */
export async function gatherEvidence(inquiry: Inquiry): Promise<{ text: string; citations: Citation[] }> {
  const { library, question, earlier = [], settings, signal } = inquiry;
  // A follow-up such as "And in 2015?" finds nothing alone.
  const query = [question.question, earlier.at(-1)?.question ?? ""].join(" ").trim().slice(0, LONGEST_QUERY);
  const { hits } = await library.retrieve({ query, top_k: CANDIDATES, window: 0 }, signal);
  record(inquiry, "tool", { name: "retrieve", args: { query }, status: "done", shown: hits.map(placeKey) });

  const sections = [...Map.groupBy(hits, ({ doc_id, sec_id }) => `${doc_id}:${sec_id}`).values()];
  const blocks: string[] = [];
  const citations: Citation[] = [];
  for (const found of sections.slice(0, Math.min(MOST_SECTIONS, settings.DEEPREAD_TOP_K))) {
    const { doc_id, doc_name, revision, sec_id, path } = found[0] as Hit;
    const open = await openDocument(library, doc_id);
    const score = scorerFor(query, await loadLanguage(await languageCodeOf(open.tree)));
    const excerpts = bestOfSection(open, found, score);
    const read = excerpts.map(([index, excerpt]) => hitAt(open, sec_id, index, excerpt));
    blocks.push([placeLine(doc_name, path), ...read.map((hit) => hitText(hit, open.tree))].join("\n"));
    for (const [para_idx, { pages, quote }] of excerpts) {
      citations.push({ doc_id, doc_name, revision, sec_id, para_idx, pages, quote: quote || null, verified: true });
    }
    record(inquiry, "tool", {
      name: "read_section",
      args: { doc_id, sec_id },
      status: "done",
      shown: read.map(placeKey),
    });
  }
  if (blocks.length === 0)
    return { text: "No passage has the question's words. Try the documents' own wording.", citations };
  return { text: ["These passages match the question best:", ...blocks].join("\n\n"), citations };
}

/** The best hit, what it introduces, and the paragraph that has most of the question; in the section's order. */
function bestOfSection({ tree }: OpenDocument, found: Hit[], score: Scorer): [number, Excerpt][] {
  const { sec_id, para_idx: first } = found[0] as Hit;
  const paragraphs = tree.sections[sec_id]?.paragraphs ?? [];
  const excerpts = paragraphs.map((paragraph, index): [number, Excerpt] => [index, excerptOf(paragraph, score)]);
  const least = excerpts[first]?.[1].score ?? 0;
  const rivals = excerpts.filter(([index, excerpt]) => index !== first && excerpt.score > 0 && excerpt.score >= least);
  const best = rivals.sort(([, a], [, b]) => b.score - a.score).map(([index]) => index);
  const chosen = [first, ...best].slice(0, PARAGRAPHS_PER_SECTION);
  const introduced = chosen.filter((index) => /[:：]$/.test(paragraphs[index]?.text ?? "")).map((index) => index + 1);
  return excerpts.filter(([index]) => chosen.includes(index) || introduced.includes(index));
}
