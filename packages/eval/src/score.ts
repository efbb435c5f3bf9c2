import { type CellDetail, hitSchema, type Operations, type Reading, type ShownPassage } from "@deepread/core";
import { z } from "zod";
import { recallOf } from "./evidence.ts";
import type { Gold } from "./gold.ts";
import { majorityOf, type Panel } from "./judge/panel.ts";
import type { Result } from "./report.ts";
import { isCheckable, isStrictlyRight, saidIn } from "./strict/check.ts";
import { behaviourOf, callsOf, wholeDocumentsOf } from "./trace.ts";

/** In tokens. Methods show very different amounts, so one search is scored at equal lengths of reading. */
const BUDGETS = [500, 2000, 4000];
/** The one that stands for `evidence_recall`. */
const HEADLINE_BUDGET = 2000;
/** The most that a search gives, so that short paragraphs fill the largest budget too. */
const MOST_HITS = 200;
const LONGEST_QUERY = 10_000;

export interface Scoring {
  operations: Operations;
  corpus: string;
  reading: Reading;
  panel: Panel;
  hasModel: boolean;
}

export async function score(scoring: Scoring, gold: Gold, cell: CellDetail): Promise<Result> {
  const { doc_name: _name, doc_id: _id, question: _question, unit: _unit, cell: _position, ...kept } = cell;
  const { hasModel, panel } = scoring;
  const said = saidIn(cell);
  const verdicts = hasModel ? await panel(gold, said) : {};
  const shown = callsOf(cell.trace).flatMap(({ passages }) => passages);
  const found = hasModel ? undefined : cell.error ? [] : await searchOnce(scoring, gold, shown);
  const search_recall = Object.fromEntries(
    found ? BUDGETS.map((budget) => [budget, recallOf(gold, found, { budget })]) : [],
  );
  return {
    ...kept,
    // Each step's `output` has the same text.
    trace: cell.trace.map(({ passages: _passages, ...step }) => step),
    strict: hasModel ? isStrictlyRight(gold, said) : null,
    checkable: isCheckable(gold),
    answerable: gold.answerable,
    refused: said?.refused ?? null,
    judged: majorityOf(Object.values(verdicts)),
    verdicts,
    evidence_recall: hasModel
      ? recallOf(gold, shown, { whole: wholeDocumentsOf(cell.trace) })
      : (search_recall[HEADLINE_BUDGET] ?? null),
    search_recall,
    ...behaviourOf(cell.trace),
  };
}

/** What the method's search gives for the question as it stands, best first; undefined if it has no search. */
async function searchOnce(
  { operations, corpus, reading: { chunks, tools, window } }: Scoring,
  { asked: { question, docs, where }, evidence }: Gold,
  inTrace: ShownPassage[],
): Promise<ShownPassage[] | undefined> {
  if (chunks) return inTrace;
  if (evidence.length === 0 || tools?.includes("retrieve") === false) return undefined;
  const request = { query: question.slice(0, LONGEST_QUERY), docs, where, window, top_k: MOST_HITS };
  const { data } = await operations.tool(corpus, "retrieve", request);
  return z.object({ hits: z.array(hitSchema) }).parse(data).hits;
}
