import { z } from "zod";
import { coordinateSchema } from "./coordinate.ts";
import { whereSchema } from "./metadata.ts";

/** A paragraph of one revision of a document. */
export const placeSchema = coordinateSchema.extend({
  doc_name: z.string(),
  revision: z.string(),
  pages: z.array(z.int()),
});

export const hitSchema = placeSchema.extend({
  path: z.array(z.string()),
  text: z.string().describe("What the model is shown of the paragraph"),
});
export type Hit = z.infer<typeof hitSchema>;

export const nextArgumentsSchema = z
  .record(z.string(), z.int())
  .nullable()
  .describe("The arguments to add to the same call for what follows; null when nothing does");

export const hitsSchema = z.object({ hits: z.array(hitSchema), total: z.int(), next: nextArgumentsSchema });
export type Hits = z.infer<typeof hitsSchema>;

export const retrieveRequestSchema = z.strictObject({
  query: z.string().trim().min(1).max(10_000),
  docs: z.array(z.string()).optional().describe("Ids or names of the documents to search; all without it"),
  where: whereSchema,
  sec_id: z.int().min(0).optional().describe("Only this section and those below it; needs one document in `docs`"),
  top_k: z.int().min(1).max(200).optional(),
  per_doc: z.int().min(1).max(200).optional().describe("At most this many hits from each document"),
  offset: z.int().min(0).max(1000).optional().describe("How many hits to skip"),
  window: z.int().min(0).max(10).optional().describe("Paragraphs to add before and after each hit"),
});
export type RetrieveRequest = z.infer<typeof retrieveRequestSchema>;
