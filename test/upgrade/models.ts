import { call, citeFirst, inRounds, type Script } from "../support/chat-server.ts";
import type { MockReply, MockRequest } from "../support/mock-server.ts";

// The kept stores hold these models' vectors and half-finished conversations, so their replies must not change.

/** Searches, then cites the best hit. A number that is asked for is the first in that hit. */
export const searchThenCite: Script = inRounds(
  ({ question }) => call("retrieve", { query: /.*\?/.exec(question)![0] }),
  ({ question, latest }) => {
    const citation = citeFirst(latest)!;
    const value = question.includes("VALUE") ? `\nVALUE: ${/ (\d+)/.exec(citation)![1]}` : "";
    return `The document says so ${citation}.${value}`;
  },
);

export const EMBEDDING_MODEL = "synonyms";

/** Knows only that a hound is a dog, so it neither helps nor hides a search for any other word. */
export function embedSynonyms({ body }: MockRequest): MockReply {
  const { input, encoding_format } = JSON.parse(body);
  const data = [input].flat().map((text: string, index) => {
    const vector = Float32Array.of(/dog|hound/.test(text) ? 1 : 0, 0.1);
    return {
      index,
      embedding: encoding_format === "base64" ? Buffer.from(vector.buffer).toString("base64") : [...vector],
    };
  });
  return { json: { data } };
}

export const visionSettings = (url: string) => ({ OCR_ENGINE: "vision", OCR_BASE_URL: url, OCR_MODEL: "scripted" });
