import type { Bookmark } from "@deepread/core";
import type { PDFDocumentProxy } from "unpdf/pdfjs";

/** Finds the page that a link or a bookmark leads to; null if to none of this document. */
export type PageFinder = (destination: unknown) => Promise<number | null>;

export function pageFinderFor(pdf: PDFDocumentProxy): PageFinder {
  const known = new Map<string, Promise<number | null>>();
  return (destination) => {
    const key = JSON.stringify(destination);
    // A link that leads nowhere is common, and costs the reader nothing.
    const page = known.get(key) ?? findPage(pdf, destination).catch(() => null);
    known.set(key, page);
    return page;
  };
}

async function findPage(pdf: PDFDocumentProxy, destination: unknown): Promise<number | null> {
  const explicit = typeof destination === "string" ? await pdf.getDestination(destination) : destination;
  if (!Array.isArray(explicit)) return null;
  const [target] = explicit;
  const page = 1 + (Number.isInteger(target) ? target : await pdf.getPageIndex(target));
  return page >= 1 && page <= pdf.numPages ? page : null;
}

export async function readBookmarks(pdf: PDFDocumentProxy, findPage: PageFinder): Promise<Bookmark[]> {
  const bookmarks: Bookmark[] = [];
  const pending = ((await pdf.getOutline()) ?? []).map((item) => ({ item, level: 1 })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { item, level } = next;
    const page = await findPage(item.dest);
    const title = item.title.replace(/[\s\p{Cc}]+/gu, " ").trim();
    bookmarks.push({ title, level, page });
    for (const child of item.items.toReversed()) pending.push({ item: child, level: level + 1 });
  }
  return bookmarks;
}
