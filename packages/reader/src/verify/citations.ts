import { type Citation, DeepreadError, formatCoordinate, headingPath, type Paragraph } from "@deepread/core";
import type { Library } from "../library.ts";
import type { OpenDocument } from "../show/passage.ts";
import { pagesOfRows, rowsOf } from "../show/rows.ts";
import { withoutRemark } from "../show/text.ts";
import { openDocument } from "../tools/tool.ts";
import { isQuoted, isQuotedFromRow } from "./quotes.ts";
import type { Cited } from "./reply.ts";

export interface CheckedCitation {
  citation: Citation;
  /** Why it is not verified. */
  fault?: string;
  /** The paragraph, if it is verified. */
  text?: string;
}

/** Whether the model was shown a paragraph. It is recorded by the tools, so no text in a document can forge it. */
export type WasShown = (place: Omit<Citation, "quote" | "verified" | "pages" | "doc_name">) => boolean;

export async function checkCitations(cited: Cited[], library: Library, wasShown: WasShown): Promise<CheckedCitation[]> {
  const references = [...new Set(cited.map(({ doc_id }) => doc_id))];
  const opened = await Promise.all(references.map((reference) => openIfThere(library, reference)));
  return cited.map((citation) => check(citation, opened[references.indexOf(citation.doc_id)], wasShown));
}

async function openIfThere(library: Library, reference: string): Promise<OpenDocument | undefined> {
  try {
    return await openDocument(library, reference);
  } catch (error) {
    if (error instanceof DeepreadError && (error.code === "not_found" || error.code === "not_ready")) return undefined;
    throw error;
  }
}

function check(
  { sec_id, para_idx, quote, ...cited }: Cited,
  open: OpenDocument | undefined,
  wasShown: WasShown,
): CheckedCitation {
  const { doc_id = cited.doc_id, name: doc_name = "", live } = open?.document ?? {};
  const place = { doc_id, doc_name, revision: live?.revision ?? "", sec_id, para_idx };
  const section = open?.tree.sections[sec_id];
  // `find` gives a heading the coordinate of its section's start, even where no paragraph follows.
  const heading =
    section && para_idx === 0 && wasShown(place) ? { text: section.title, pages: section.pages } : undefined;
  const paragraph: Pick<Paragraph, "text" | "pages" | "table"> | undefined = section?.paragraphs[para_idx] ?? heading;
  const failed = (fault: string): CheckedCitation => ({
    citation: { ...place, pages: paragraph?.pages ?? [], quote, verified: false },
    fault: `${formatCoordinate(place)} ${fault}`,
  });
  if (!open || !paragraph) return failed("does not exist");
  if (!wasShown(place)) return failed("was never shown");

  const { text, pages } = paragraph;
  const verified = (where: number[]): CheckedCitation => ({
    citation: { ...place, pages: where, quote, verified: true },
    text: [...headingPath(open.tree, sec_id), text].join("\n"),
  });
  if (quote === null) return verified(pages);
  for (const words of new Set([quote, withoutRemark(quote)])) {
    if (paragraph.table) {
      const [firstWord = ""] = words.toLowerCase().match(/[\p{L}\d]+/u) ?? [];
      const candidates = rowsOf(paragraph).rows.filter((row) => row.text.toLowerCase().includes(firstWord));
      const rows = candidates.filter((row) => isQuoted(words, row.text) || isQuotedFromRow(words, row.text));
      if (rows.length > 0) return verified(pagesOfRows(rows, pages));
    }
    // A hit shows a table's header and some of its rows, so its lines need not follow each other.
    if (isQuoted(paragraph.table ? words.replace(/\n|\\n/g, " … ") : words, text)) return verified(pages);
    if (heading && isQuoted(words, heading.text)) return verified(heading.pages);
  }
  return failed(`does not hold the words ${JSON.stringify(quote)}`);
}
