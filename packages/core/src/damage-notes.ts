import type { Damage } from "./document.ts";

/** `3, 5-7`, of ascending pages. */
export function pageRanges(pages: number[]): string {
  const ranges: [number, number][] = [];
  for (const page of pages) {
    const last = ranges.at(-1);
    if (last && last[1] === page - 1) last[1] = page;
    else ranges.push([page, page]);
  }
  return ranges.map(([from, to]) => (from === to ? `${from}` : `${from}-${to}`)).join(", ");
}

const pagesNamed = (entries: { page: number }[]): string =>
  `${entries.length === 1 ? "page" : "pages"} ${pageRanges(entries.map(({ page }) => page))}`;

/** A document's damage, a line for each kind. */
export function damageNotes({ ocr_pages, unread_pages, doubtful_tree, warnings }: Damage): string[] {
  const notes = Array.from(
    Map.groupBy(unread_pages, ({ reason }) => reason),
    ([reason, pages]) => `${pagesNamed(pages)} unread: ${reason}`,
  );
  if (ocr_pages.length) {
    const scores = ocr_pages.flatMap(({ confidence }) => confidence ?? []);
    const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
    notes.push(`${pagesNamed(ocr_pages)} read by OCR${scores.length ? `, confidence ${Math.round(mean * 100)}%` : ""}`);
  }
  return [...notes, ...(doubtful_tree ? [`doubtful tree: ${doubtful_tree}`] : []), ...warnings];
}
