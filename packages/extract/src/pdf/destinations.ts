import type { Bookmark } from "@deepread/core";
import type { PDFDocumentProxy } from "unpdf/pdfjs";
import { round } from "./matrix.ts";

export interface Place {
  page: number;
  y: number | null;
}

/** Finds where a link or a bookmark leads; null if to no page of this document. */
export type PlaceFinder = (destination: unknown) => Promise<Place | null>;

/** Where the top edge stands among a destination's numbers, by its kind. */
const TOP_OPERAND: Record<string, number> = { XYZ: 1, FitH: 0, FitBH: 0, FitR: 3 };

export function placeFinderFor(pdf: PDFDocumentProxy): PlaceFinder {
  const known = new Map<string, Promise<Place | null>>();
  return (destination) => {
    const key = JSON.stringify(destination);
    // A link that leads nowhere is common, and costs the reader nothing.
    const place = known.get(key) ?? findPlace(pdf, destination).catch(() => null);
    known.set(key, place);
    return place;
  };
}

async function findPlace(pdf: PDFDocumentProxy, destination: unknown): Promise<Place | null> {
  const explicit = typeof destination === "string" ? await pdf.getDestination(destination) : destination;
  if (!Array.isArray(explicit)) return null;
  const [target, kind, ...operands] = explicit;
  const page = 1 + (Number.isInteger(target) ? target : await pdf.getPageIndex(target));
  const viewport = (await pdf.getPage(page)).getViewport({ scale: 1 });
  const top = operands[TOP_OPERAND[kind?.name] ?? -1];
  if (typeof top !== "number" || viewport.rotation % 180 !== 0) return { page, y: null };
  return { page, y: round(viewport.convertToViewportPoint(0, top)[1]) };
}

export async function readBookmarks(pdf: PDFDocumentProxy, findPlace: PlaceFinder): Promise<Bookmark[]> {
  const bookmarks: Bookmark[] = [];
  const pending = ((await pdf.getOutline()) ?? []).map((item) => ({ item, level: 1 })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { item, level } = next;
    const place = await findPlace(item.dest);
    const title = item.title.replace(/[\s\p{Cc}]+/gu, " ").trim();
    bookmarks.push({ title, level, page: place?.page ?? null, y: place?.y ?? null });
    for (const child of item.items.toReversed()) pending.push({ item: child, level: level + 1 });
  }
  return bookmarks;
}
