import { expect, it } from "vitest";
import { page, prose, run, wrapped } from "../layout/testing/pages.ts";
import { debugOverlays } from "./overlay.ts";

it("numbers each page's blocks in reading order and marks its headings", () => {
  const runs = [...wrapped(prose("Alpha"), 50, 230, 500), run("1 Introduction", 50, 200, { size: 16, bold: true })];
  const pages = [page(runs), page([], { number: 2 })];
  const extraction = { format: "pdf", title: "", page_count: 2, pages, bookmarks: [], warnings: [] };
  const overlays = debugOverlays({ kind: "positioned", ...extraction });
  const labels = overlays.map(({ svg }) => Array.from(svg.matchAll(/>([^<]+)<\/text>/g), ([, label]) => label));
  expect(labels).toEqual([["1 H1", "2"], []]);
  expect(overlays[0]?.svg).toContain('viewBox="0 0 600 800"');
});
