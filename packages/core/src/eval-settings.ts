import { z } from "zod";

export const evalSettingsSchema = z.object({
  JUDGE_BASE_URL: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe("OpenAI-compatible server of the `eval --judge` models; the chat model's, with its key, without it"),
  JUDGE_API_KEY: z.string().optional().describe("Key for the judges' server"),
});
