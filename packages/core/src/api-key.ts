import { z } from "zod";
import { corpusNameSchema } from "./document-info.ts";

export const keyRequestSchema = z.strictObject({
  name: z.string().min(1).max(200),
  corpora: z.array(corpusNameSchema).min(1).nullable().describe("Null for every corpus"),
  access: z
    .enum(["read", "write"])
    .describe("`read` searches and asks; `write` also ingests, deletes and controls others' jobs"),
});
export type KeyRequest = z.infer<typeof keyRequestSchema>;

export const keyInfoSchema = z.object({ id: z.string(), ...keyRequestSchema.shape, created_at: z.string() });
export type KeyInfo = z.infer<typeof keyInfoSchema>;

export const newKeySchema = keyInfoSchema.extend({ key: z.string().describe("Shown once; only its hash is stored") });
export type NewKey = z.infer<typeof newKeySchema>;
