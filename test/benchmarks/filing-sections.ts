// Checks that each 10-K in a folder has its Items, financial statements and Notes as sections in their places.
// Usage: node test/benchmarks/filing-sections.ts FOLDER
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ParsedDocument, Section } from "@deepread/core";
import { extract } from "@deepread/extract";
import { buildDocument } from "@deepread/structure";

const ITEMS_BY_PART = { I: "1 1A 1B 2 3 4", II: "5 6 7 7A 8 9 9A 9B", III: "10 11 12 13 14", IV: "15" };
/** Income, comprehensive income, balance sheet, equity and cash flows. */
const STATEMENTS = 5;

function itemFaults({ sections }: ParsedDocument): string[] {
  return Object.entries(ITEMS_BY_PART).flatMap(([part, items]) =>
    items.split(" ").flatMap((item) => {
      const names = new RegExp(`^items?\\s*(?:\\d+,? (?:and )?)*${item}\\b`, "i");
      const section = sections.find(({ title, untitled }) => !untitled && names.test(title));
      if (!section) return [`no Item ${item}`];
      const above = /^part ([IV ]+)\b/i.exec(sections[section.parent_id ?? 0]?.title ?? "")?.[1];
      return above?.replaceAll(" ", "").toUpperCase() === part ? [] : [`Item ${item} is not in Part ${part}`];
    }),
  );
}

function statementFaults({ sections }: ParsedDocument): string[] {
  const childrenOf = (id: number | null): Section[] =>
    sections.filter(({ parent_id, untitled }) => parent_id === id && !untitled);
  const [notes] = sections
    .filter(({ title }) => /^notes to/i.test(title))
    .sort((a, b) => childrenOf(b.sec_id).length - childrenOf(a.sec_id).length);
  if (!notes) return ["no Notes"];
  const statements = childrenOf(notes.parent_id).filter(({ title }) =>
    /^consolidated (?:statement|balance)/i.test(title),
  );
  const numbers = childrenOf(notes.sec_id).map(({ title }) => Number(/^(?:note\s*|\()?(\d+)/i.exec(title)?.[1]));
  const strays = sections.filter(
    ({ title, parent_id, untitled }) => !untitled && /^note \d/i.test(title) && parent_id !== notes.sec_id,
  );
  return [
    ...(statements.length < STATEMENTS ? [`${statements.length} statements`] : []),
    ...(numbers.length > 0 && numbers.every((number, index) => number === index + 1) ? [] : [`Notes ${numbers}`]),
    ...strays.map(({ title }) => `"${title}" is outside the Notes`),
  ];
}

const folder = process.argv[2] ?? ".";
for (const name of readdirSync(folder).filter((file) => file.endsWith(".pdf"))) {
  const document = buildDocument(await extract(new Uint8Array(readFileSync(join(folder, name))), { name }));
  const faults = /form 10-K/i.test(document.title)
    ? [...itemFaults(document), ...statementFaults(document)]
    : undefined;
  console.log(`${name}: ${faults ? faults.join(", ") || "complete" : "not a 10-K"}`);
}
