import { z } from "zod";

const serverUrl = z.url({ protocol: /^https?$/ }).optional();
const seconds = z.coerce.number().positive().max(86_400);

export const searchSettingsSchema = z.object({
  EMBEDDING_MODEL: z
    .string()
    .optional()
    .describe("Model for semantic search: its name on the server, or local:NAME to run it in this process"),
  EMBEDDING_BASE_URL: serverUrl.describe(
    "OpenAI-compatible server of the embedding model; the chat model's server, with its key, without it",
  ),
  EMBEDDING_API_KEY: z.string().optional().describe("Key for the embedding server"),
  EMBEDDING_DIMENSIONS: z.coerce
    .number()
    .int()
    .positive()
    .optional()
    .describe("Size of the vectors, for models that can shorten theirs"),
  EMBEDDING_QUERY_PREFIX: z.string().optional().describe("Put before each query, for models that ask for it"),
  EMBEDDING_PASSAGE_PREFIX: z.string().optional().describe("Put before each passage, for models that ask for it"),
  EMBEDDING_POOLING: z
    .enum(["mean", "cls", "last_token"])
    .default("mean")
    .describe("How a `local:` model makes one vector of its tokens; its model card says which"),
  EMBEDDING_BATCH_SIZE: z.coerce.number().int().min(1).max(2048).default(32).describe("Passages in one request"),
  EMBEDDING_TIMEOUT_SECONDS: seconds.default(120).describe("How long the embedding server may take over one request"),
  RERANK_MODEL: z
    .string()
    .optional()
    .describe("Model that reorders the best hits: its name on the server, or local:NAME to run it in this process"),
  RERANK_BASE_URL: serverUrl.describe("Server that answers POST /rerank below this URL"),
  RERANK_API_KEY: z.string().optional().describe("Key for the reranking server"),
  RERANK_CANDIDATES: z.coerce.number().int().min(1).max(200).default(30).describe("How many hits the reranker reads"),
  RERANK_TIMEOUT_SECONDS: seconds.default(60).describe("How long the reranking server may take over one request"),
  DEEPREAD_MODELS_DIR: z
    .string()
    .optional()
    .describe("Where `local:` models are kept once downloaded; `models` in `DEEPREAD_HOME` without it"),
  DEEPREAD_MODELS_PRECISION: z
    .enum(["fp32", "fp16", "q8", "q4"])
    .default("fp32")
    .describe("Which weights of `local:` models to load; the smaller ones are faster, and not every model has them"),
  DEEPREAD_TREE_CACHE_MEGABYTES: z.coerce
    .number()
    .int()
    .min(1)
    .default(512)
    .describe("Memory that each process may spend on keeping parsed documents at hand"),
});
export type SearchSettings = z.infer<typeof searchSettingsSchema>;
