import { DeepreadError, messageOf } from "@deepread/core";
import { z } from "zod";
import { localModel, localName } from "../embeddings/local-models.ts";
import type { SearchModelSettings } from "../embeddings/open-embedder.ts";
import { postJson } from "../embeddings/post-json.ts";

export interface Reranker {
  model: string;
  /** One score for each text, higher for those that answer the query better; -Infinity for any that a server left out. */
  score(query: string, texts: string[], signal?: AbortSignal): Promise<number[]>;
  close(): Promise<void>;
}

const resultsSchema = z
  .array(
    z.union([
      z.object({ index: z.int(), relevance_score: z.number() }).transform((r) => [r.index, r.relevance_score] as const),
      z.object({ index: z.int(), score: z.number() }).transform((r) => [r.index, r.score] as const),
    ]),
  )
  .min(1);

/** Cohere, Jina, vLLM and llama.cpp reply in the first form, Voyage in the second, Text Embeddings Inference in the third. */
const replySchema = z.union([
  z.object({ results: resultsSchema }).transform(({ results }) => results),
  z.object({ data: resultsSchema }).transform(({ data }) => data),
  resultsSchema,
]);

/** Undefined without `RERANK_MODEL`. */
export function openReranker(settings: SearchModelSettings): Reranker | undefined {
  const model = settings.RERANK_MODEL;
  if (!model) return undefined;
  const name = localName(model);
  return { model, ...(name ? inProcess(name, settings) : onServer(model, settings)) };
}

function onServer(model: string, settings: SearchModelSettings): Omit<Reranker, "model"> {
  const url = settings.RERANK_BASE_URL;
  if (!url) {
    throw new DeepreadError("invalid_settings", `RERANK_MODEL needs RERANK_BASE_URL, or the form local:${model}.`);
  }
  const endpoint = {
    role: "rerank",
    settingPrefix: "RERANK",
    url,
    path: "rerank",
    apiKey: settings.RERANK_API_KEY,
    timeoutSeconds: settings.RERANK_TIMEOUT_SECONDS,
  };
  let wantsTexts = false;

  async function score(query: string, texts: string[], signal?: AbortSignal): Promise<number[]> {
    const sentTexts = wantsTexts;
    const body = sentTexts ? { query, texts, truncate: true } : { model, query, documents: texts };
    try {
      const scores = new Map(await postJson(endpoint, body, replySchema, signal));
      return texts.map((_, index) => scores.get(index) ?? -Infinity);
    } catch (error) {
      // Text Embeddings Inference has its own name for the documents.
      if (sentTexts || !/missing field `texts`/.test(messageOf(error))) throw error;
      wantsTexts = true;
      return score(query, texts, signal);
    }
  }

  return { score, async close() {} };
}

function inProcess(name: string, settings: SearchModelSettings): Omit<Reranker, "model"> {
  const local = localModel(name, settings, async ({ AutoTokenizer, AutoModelForSequenceClassification }, options) => {
    const tokenize = await AutoTokenizer.from_pretrained(name, options);
    const classify = await AutoModelForSequenceClassification.from_pretrained(name, options);
    return { tokenize, classify, dispose: () => classify.dispose() };
  });
  return {
    async score(query, texts, signal) {
      const { tokenize, classify } = await local.get();
      const scores: number[] = [];
      // One at a time, since hits differ much in length and padding would cost more than batching saves.
      for (const text of texts) {
        signal?.throwIfAborted();
        const { logits } = await classify(tokenize(query, { text_pair: text, truncation: true }));
        scores.push(Number(logits.data.at(-1)));
      }
      return scores;
    },
    close: local.close,
  };
}
