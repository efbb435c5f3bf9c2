import { z } from "zod";
import type { Paragraph } from "./document.ts";
import type { Box } from "./geometry.ts";
import { bookmarkSchema, positionedPageSchema } from "./page.ts";

/** A document as a flat run in reading order: what declared formats give, and what page layout is reduced to. */
export type FlowItem =
  | { kind: "heading"; text: string; level: number; pages: number[]; boxes: Box[] }
  | { kind: "furniture"; text: string; pages: number[]; boxes: Box[] }
  | Paragraph;

/** Of a format that only places text on pages: its structure has to be recovered. */
export const positionedExtractionSchema = z.object({
  kind: z.literal("positioned"),
  format: z.string(),
  /** From the file's metadata, which is often junk; may be empty. */
  title: z.string(),
  page_count: z.int().min(0),
  pages: z.array(positionedPageSchema),
  bookmarks: z.array(bookmarkSchema),
  warnings: z.array(z.string()),
});
export type PositionedExtraction = z.infer<typeof positionedExtractionSchema>;

/** Of a format that says what is a heading, a table or a paragraph. */
export interface DeclaredExtraction {
  kind: "declared";
  format: string;
  title: string;
  /** Slides count as pages; 0 in formats without any. */
  page_count: number;
  items: FlowItem[];
  warnings: string[];
}

export type Extraction = PositionedExtraction | DeclaredExtraction;
