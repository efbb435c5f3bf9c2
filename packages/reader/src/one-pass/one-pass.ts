/** The baseline that `eval` compares against: one search over fixed chunks, and no tools. */

import type { Answer, Chunking } from "@deepread/core";
import { countTokens } from "@deepread/models";
import { answerOf } from "../loop/conclude.ts";
import { converse } from "../loop/converse.ts";
import { type Inquiry, record, warn } from "../loop/inquiry.ts";
import { tracedText } from "../loop/reading.ts";
import { placeKey } from "../loop/state.ts";
import { instructions } from "../prompt/instructions.ts";
import type { Opening } from "../prompt/opening.ts";
import { inLine, paragraphLine, takeFitting } from "../show/text.ts";
import type { Chunk } from "./chunks.ts";
import { rankChunks } from "./rank-chunks.ts";

/** Of the request. The rest holds the question, and a reply that is handed back. */
const CHUNK_SHARE = 0.85;

export async function answerInOnePass(inquiry: Inquiry, chunking: Chunking): Promise<Answer> {
  const { chat } = inquiry;
  const chunks = await rankChunks(inquiry, chunking);
  if (!chat) {
    recordSearch(inquiry, chunks);
    return answerOf(inquiry, { outcome: "evidence_only", answer: textOf(chunks) });
  }

  const head = instructions([], { whole: false, excerpts: true });
  function openingWithin(requestTokens: number): Opening {
    const fitting = takeFitting(chunks, requestTokens * CHUNK_SHARE - countTokens(head), (chunk) => textOf([chunk]));
    if (fitting.length < chunks.length)
      warn(inquiry, `Only ${fitting.length} of ${chunks.length} chunks fit the model's context.`);
    const whole = recordSearch(inquiry, fitting);
    return { system: `${head}\n\n<documents>\n${textOf(fitting)}\n</documents>`, tools: [], whole };
  }
  const settings = { ...inquiry.settings, DEEPREAD_TOOLS: [] };
  return converse({ ...inquiry, chat, settings, onePass: { openingWithin, text: textOf(chunks) } });
}

const textOf = (chunks: Chunk[]): string =>
  chunks
    .map(({ pieces }) => [`## ${inLine(pieces[0]?.doc_name ?? "", 100)}`, ...pieces.map((hit) => paragraphLine(hit))])
    .map((lines) => lines.join("\n"))
    .join("\n\n");

/** There is one search, however often the request is put together. Returns the paragraphs shown. */
function recordSearch(inquiry: Inquiry, chunks: Chunk[]): string[] {
  const { state, question } = inquiry;
  const hits = chunks.flatMap(({ pieces }) => pieces);
  const text = textOf(chunks);
  const shown = [...new Set(hits.map(placeKey))];
  const step = {
    ...{ name: "retrieve", args: { query: question.question }, status: "done", shown, tokens: countTokens(text) },
    ...tracedText(inquiry, text, hits),
  };
  const earlier = state.trace.find(({ type }) => type === "tool");
  if (earlier) Object.assign(earlier, step);
  else record(inquiry, "tool", step);
  return shown;
}
