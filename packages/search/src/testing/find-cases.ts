import type { ParsedDocument } from "@deepread/core";
import { Table } from "@deepread/store";
import fc from "fast-check";
import { expect, it } from "vitest";
import { loadUnfoldedLanguage } from "../analysis/language.ts";
import { passagesOf } from "../analysis/passages.ts";
import { weighPassages } from "../analysis/weigh-passages.ts";
import { literalPattern, type Pattern } from "../find/matcher.ts";
import { scanForMatches } from "../find/scan.ts";
import { CORPUS_STATES } from "../indexing/corpus-state.ts";
import { labelOf } from "../indexing/indexer.ts";
import type { Library } from "../library.ts";
import { newCorpus } from "./new-corpus.ts";
import { table, treeOf, withMargins } from "./trees.ts";

const scan = (library: Library, pattern: Pattern) =>
  scanForMatches(library, library.scanDocuments(), { ...pattern, offset: 0, limit: 1000, timeMs: Infinity });

/** Elasticsearch shows grams to searches about a second after they are written. */
async function untilNarrowed(library: Library) {
  const documents = await Array.fromAsync(library.scanDocuments());
  const { grams } = literalPattern("qxqxzq wvwvkw jqjqxj");
  await expect.poll(() => library.buildsLacking(documents, grams), { timeout: 30_000 }).toHaveLength(documents.length);
}

/** Pieces on the same line are spellings of each other, or nearly. */
const SPELLINGS = [
  ["agreement", "AGREEMENT", "agree\u00adment", "ａｇｒｅｅｍｅｎｔ"],
  ["Straße", "strasse", "STRAẞE"],
  ["café", "cafe\u0301", "cafe"],
  ["oﬃce", "office"],
  ["İstanbul", "ıstanbul", "istanbul"],
  ["ΟΔΟΣ", "οδός"],
  ["§ 14 (c)", "§14(c)", "§\u00a014（c）"],
  ["No. 5", "no.5"],
  ["$ 40", "$40", "40 %", "40％"],
  ["第 14 條", "第14条"],
  ["臺灣軟體", "台湾 软体"],
  ["ｶﾞｲﾄﾞ", "ガイド"],
  ["계약서", "계약서".normalize("NFD")],
  ['"the"', "“the”", "＂the＂"],
  ["a\\b", "a＼b"],
  ["𝐁𝐨𝐥𝐝", "bold", "𠮷𠮷"],
  ...["of", "a", "in", "10²", "½", "\u0301", "\u0001", "tenant", "landlord", "notice", "1,250.00"].map((word) => [
    word,
  ]),
];
const GAPS = [" ", " ", " ", "", "\n", "\t ", ", ", "-", "–", "\u200b"];

const pieces = fc.array(fc.tuple(fc.constantFrom(...SPELLINGS), fc.nat(), fc.constantFrom(...GAPS)), {
  minLength: 1,
  maxLength: 8,
});
type Pieces = typeof pieces extends fc.Arbitrary<infer Value> ? Value : never;
const spelled = (line: Pieces, shift = 0) =>
  line.map(([spellings, choice, gap]) => spellings[(choice + shift) % spellings.length] + gap).join("");

const stamped = (tree: ParsedDocument) =>
  withMargins(
    tree,
    ...[1, 2, 3].map((page) => ["Contract No. KX-4471", "Supply terms", `ACME-00012${page}`, `Page ${page} of 3`]),
  );

/** What `find`, folding, and headers and footers must do on either store. */
export function findCases(stores: Record<string, string>) {
  it("finds with the index exactly what reading every document finds", async () => {
    const { add, library: open } = newCorpus(stores)();
    const lines = fc.sample(pieces, 12 * 5);
    for (let at = 0; at < lines.length; at += 5) {
      const [heading, text = "", caption = "", cell = "", footer = ""] = lines
        .slice(at, at + 5)
        .map((line) => spelled(line));
      await add(`${at}`, withMargins(treeOf(`# ${heading}`, text, table(caption, [[cell, "x"]])), [footer]));
    }
    const library = await open();
    await untilNarrowed(library);
    const documents = await Array.fromAsync(library.scanDocuments());

    const cut = fc
      .tuple(fc.constantFrom(...lines), fc.nat(2), fc.nat(20), fc.integer({ min: 1, max: 40 }))
      .map(([line, shift, start, length]) => spelled(line, shift).slice(start, start + length));
    const phrases = fc.oneof({ weight: 5, arbitrary: cut }, pieces.map(spelled)).filter((phrase) => /\S/.test(phrase));
    let narrowedAndFound = 0;
    await fc.assert(
      fc.asyncProperty(phrases, async (phrase) => {
        const pattern = literalPattern(phrase);
        const [narrowed, whole, lacking] = await Promise.all([
          scan(library, pattern),
          scan(library, { matcher: pattern.matcher, grams: [] }),
          library.buildsLacking(documents, pattern.grams),
        ]);
        expect(narrowed).toEqual(whole);
        if (lacking.length > 0 && whole.places > 0) narrowedAndFound++;
      }),
      { numRuns: 120 },
    );
    expect(narrowedAndFound).toBeGreaterThan(20);
  });

  it("reads only the documents that may hold a phrase, and counts them all", async () => {
    const { add, library: open } = newCorpus(stores)();
    for (const verb of ["sublet", "paint", "leave"]) await add(verb, treeOf(`The tenant may not ${verb} the flat.`));
    const library = await open();
    await untilNarrowed(library);
    const read: string[] = [];
    const text: Library["text"] = (document) => {
      read.push(document.name);
      return library.text(document);
    };
    expect(await scan({ ...library, text }, literalPattern("ot SUBLET the fl"))).toMatchObject({
      scanned: 3,
      places: 1,
    });
    expect(read).toEqual(["sublet"]);
  });

  it("finds what stands only in headers and footers, once", async () => {
    const { add, library, retrieve, texts } = newCorpus(stores)();
    await add("a", stamped(treeOf("# Supply terms", "Goods are delivered weekly.")));
    await add("b", treeOf("Another contract."));
    const places = async (phrase: string) =>
      (await scan(await library(), literalPattern(phrase))).page.map(({ sec_id, para_idx }) => [sec_id, para_idx]);
    expect(await places("kx-4471")).toEqual([[2, 0]]);
    expect(await places("ACME-000")).toEqual([[2, 2]]);
    expect(await places("ACME-000123")).toEqual([[2, 6]]);
    expect(await places("supply terms")).toEqual([[1, undefined]]);
    expect(await places("of 3")).toEqual([]);

    expect(await texts("KX-4471")).toEqual(["Contract No. KX-4471"]);
    expect((await retrieve("ACME-000123")).hits[0]).toMatchObject({ sec_id: 2, para_idx: 6, pages: [3] });
    expect(await texts("supply terms")).toEqual(["Goods are delivered weekly."]);
    expect(await texts("KX-4471", { docs: ["a"], sec_id: 1 })).toEqual([]);
    const listed = await (await library()).listDocuments({ query: "KX-4471", limit: 5 });
    expect(listed.documents.map(({ name }) => name)).toEqual(["a"]);
  });

  it("retrieves across accents, special letters, spaces in references, and both ways of writing Chinese", async () => {
    const { add, texts } = newCorpus(stores)();
    const wanted = {
      "soren lodz": "Søren lives in Łódź.",
      Hauptstrasse: "The shop is in the Hauptstraße.",
      œuvre: "It is her whole oeuvre.",
      "§14(c)(3)": "Notice is due under § 14 (c) (3) of the lease.",
      "§ 3 (c) (14)": "Notice is due under §3(c)(14) of the lease.",
      营业额: "營業額",
      臺灣: "台湾",
    };
    await add("a", treeOf(...Object.values(wanted).flatMap((text) => ["# Part", text])));
    for (const [query, text] of Object.entries(wanted)) expect((await texts(query))[0], query).toBe(text);
  });

  it("searches an index of the first version by its own terms, until it is indexed again", async () => {
    const { add, corpus, search, index, records, library, texts, addWith } = newCorpus(stores)();
    const [old, added] = ["Søren 負責營運", "Søren 負責財務"];
    const tree = treeOf(old);
    const terms = weighPassages("old", tree, passagesOf(tree), await loadUnfoldedLanguage("eng"));
    await addWith("old", tree, (target) => index.put(labelOf(target), terms));
    await add("new", treeOf(added));
    const states = new Table(records, CORPUS_STATES);
    await states.update(corpus, (state) => state && { ...state, oldest_analysis_version: 1 });

    for (const query of ["Søren", "負責"]) expect((await texts(query)).sort()).toEqual([old, added].sort());
    expect(await texts("soren 负责")).toEqual([added]);
    expect((await scan(await library(), literalPattern("soren 负责"))).places).toBe(2);
    await search.reindex(corpus);
    await untilNarrowed(await library());
    expect(await texts("soren 负责")).toHaveLength(2);
    expect(await states.get(corpus)).toMatchObject({ oldest_analysis_version: 2 });
  });
}
