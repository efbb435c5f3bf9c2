import { DeepreadError, messageOf } from "@deepread/core";
import { z } from "zod";
import { describeServer } from "../server-errors.ts";
import { type Endpoint, postJson } from "./post-json.ts";

const replySchema = z.object({
  data: z.array(z.object({ index: z.int().nullish(), embedding: z.array(z.number()).min(1) })),
});

/** Servers limit both the texts in a request and the length of each, and have no common status for it. */
const TOO_LARGE = /answered 413|too (large|long|many)|(larger|longer|less) than|maximum|context length|batch size/i;

/** Any model reads this much; a server that refuses it has another reason. */
const SHORTEST_TEXT = 200;

export async function embedOnServer(
  endpoint: Endpoint,
  request: { model: string; dimensions: number | undefined },
  texts: string[],
  signal?: AbortSignal,
): Promise<number[][]> {
  try {
    const { data } = await postJson(endpoint, { ...request, input: texts }, replySchema, signal);
    if (data.length === texts.length) {
      return data.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
    }
    const message = `${describeServer(endpoint)} gave ${data.length} vectors for ${texts.length} texts.`;
    throw new DeepreadError("model_rejected", message);
  } catch (error) {
    const refused = error instanceof DeepreadError && ["model_rejected", "unavailable"].includes(error.code);
    const smaller = refused && TOO_LARGE.test(messageOf(error)) ? smallerRequests(texts) : [];
    if (smaller.length === 0) throw error;
    const vectors: number[][] = [];
    for (const part of smaller) vectors.push(...(await embedOnServer(endpoint, request, part, signal)));
    return vectors;
  }
}

/** Half the texts at a time or, of a single one, its beginning: keyword search still finds the rest. */
function smallerRequests(texts: string[]): string[][] {
  const half = Math.ceil(texts.length / 2);
  if (texts.length > 1) return [texts.slice(0, half), texts.slice(half)];
  return texts
    .filter(({ length }) => length > SHORTEST_TEXT)
    .map((text) => [text.slice(0, text.length / 2).toWellFormed()]);
}
