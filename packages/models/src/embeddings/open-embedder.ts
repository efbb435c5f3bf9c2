import { DeepreadError, type SearchSettings, type Settings } from "@deepread/core";
import { OPENAI_URL } from "../address.ts";
import { type LocalModelSettings, localModel, localName, TEXTS_PER_RUN } from "./local-models.ts";
import { embedOnServer } from "./server-embeddings.ts";

export type SearchModelSettings = SearchSettings &
  LocalModelSettings &
  Pick<Settings, "OPENAI_BASE_URL" | "OPENAI_API_KEY">;

export interface Embedder {
  model: string;
  /** Of a model in this process. A server pools as it sees fit. */
  pooling?: SearchSettings["EMBEDDING_POOLING"];
  /** One vector of length 1 for each text. Passing faults are thrown, not retried. */
  embed(texts: string[], signal?: AbortSignal): Promise<Float32Array[]>;
  close(): Promise<void>;
}

/** Of two vectors of length 1. */
export const cosine = (a: Float32Array, b: Float32Array): number =>
  a.reduce((sum, value, axis) => sum + value * (b[axis] ?? 0), 0);

/** Undefined without `EMBEDDING_MODEL`. */
export function openEmbedder(settings: SearchModelSettings): Embedder | undefined {
  const model = settings.EMBEDDING_MODEL;
  if (!model) return undefined;
  const name = localName(model);
  return { model, ...(name ? inProcess(name, settings) : onServer(model, settings)) };
}

function onServer(model: string, settings: SearchModelSettings): Omit<Embedder, "model"> {
  // As for chat, OpenAI's key without an address means OpenAI.
  const url = settings.EMBEDDING_BASE_URL ?? settings.OPENAI_BASE_URL ?? (settings.OPENAI_API_KEY && OPENAI_URL);
  if (!url) {
    throw new DeepreadError(
      "invalid_settings",
      `EMBEDDING_MODEL needs EMBEDDING_BASE_URL, or the form local:${model}.`,
    );
  }
  const endpoint = {
    role: "embedding",
    settingPrefix: "EMBEDDING",
    url,
    path: "embeddings",
    // The chat server's key goes to no other server.
    apiKey: settings.EMBEDDING_API_KEY ?? (settings.EMBEDDING_BASE_URL ? undefined : settings.OPENAI_API_KEY),
    timeoutSeconds: settings.EMBEDDING_TIMEOUT_SECONDS,
  };
  const request = { model, dimensions: settings.EMBEDDING_DIMENSIONS };
  return {
    embed: async (texts, signal) => (await embedOnServer(endpoint, request, texts, signal)).map(toUnitVector),
    async close() {},
  };
}

function inProcess(name: string, settings: SearchModelSettings): Omit<Embedder, "model"> {
  const local = localModel(name, settings, ({ pipeline }, options) => pipeline("feature-extraction", name, options));
  const pooling = settings.EMBEDDING_POOLING;
  return {
    pooling,
    async embed(texts, signal) {
      const extract = await local.get();
      const vectors: number[][] = [];
      for (let start = 0; start < texts.length; start += TEXTS_PER_RUN) {
        signal?.throwIfAborted();
        const output = await extract(texts.slice(start, start + TEXTS_PER_RUN), { pooling });
        vectors.push(...output.tolist());
      }
      return vectors.map((vector) => toUnitVector(vector.slice(0, settings.EMBEDDING_DIMENSIONS)));
    },
    close: local.close,
  };
}

/** Elasticsearch refuses a vector of zeros, which a model may give for text that it has no tokens for. */
function toUnitVector(values: number[]): Float32Array {
  const length = Math.hypot(...values);
  return Float32Array.from(values, (value) => (length > 0 ? value / length : 1 / Math.sqrt(values.length)));
}
