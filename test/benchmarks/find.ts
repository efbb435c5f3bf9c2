// Times `find` in a large corpus, beside a scan that reads every tree, and weighs the grams in the index.
// The corpus is the documents in FOLDER/docs and variants of them. Stores are set as for deepread.
// `--passages N` indexes the passages of only N documents. `find` reads none, and the corpus is filled sooner.
// `--home` keeps the corpus, so that a later run only adds to it. `--fill-only` measures nothing.
import { deepStrictEqual } from "node:assert";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { ParsedDocument } from "@deepread/core";
import { runTool } from "@deepread/reader";
import { gramsOfTree } from "@deepread/search";
import { openSearchFixture } from "@deepread/search/testing";
import { Client } from "@elastic/elasticsearch";
import { readArguments } from "./support/arguments.ts";
import { parseFileOnce } from "./support/parse-file.ts";
import { variantOf } from "./support/variants.ts";

const CORPUS = "find";
const PHRASES_OF_EACH_KIND = 20;
const ADDED_AT_ONCE = 4;

const { folder, flags } = readArguments(
  "npm run bench:find -- FOLDER [--documents N] [--passages N] [--home DIR] [--cache DIR] [--fill-only]",
  {
    documents: { type: "string", default: "3000" },
    passages: { type: "string" },
    home: { type: "string" },
    cache: { type: "string" },
    "fill-only": { type: "boolean" },
  },
);
const home = flags.home ?? mkdtempSync(join(tmpdir(), "deepread-find-"));
if (!flags.home) process.on("exit", () => rmSync(home, { recursive: true }));
const bench = openSearchFixture(home, process.env);
const { settings } = bench;
const documents = Number(flags.documents);
const withPassages = Math.min(Number(flags.passages ?? documents), documents);

const trees: ParsedDocument[] = [];
for (const file of readdirSync(join(folder, "docs")).sort())
  trees.push(await parseFileOnce(join(folder, "docs", file), flags.cache));

const indexGrams: typeof bench.search.indexBuild = ({ corpus, doc_id, build }, tree) =>
  bench.index.putGrams({ corpus, doc_id, build, tags: [] }, gramsOfTree(tree)!);

async function fill(count: number): Promise<void> {
  async function add(n: number): Promise<void> {
    if ((await bench.documents.byName(CORPUS, `${n}.pdf`))?.live) return;
    const variant = variantOf(trees[n % trees.length]!, Math.floor(n / trees.length));
    await bench.add(CORPUS, `${n}.pdf`, variant, {}, n < withPassages ? undefined : indexGrams);
  }
  for (let first = 0; first < count; first += ADDED_AT_ONCE)
    await Promise.all(Array.from({ length: Math.min(ADDED_AT_ONCE, count - first) }, (_, n) => add(first + n)));
}

const textOf = ({ sections }: ParsedDocument): string =>
  sections.flatMap(({ paragraphs }) => paragraphs.map(({ text }) => text)).join("\n");
const texts = trees.map(textOf);
const lowered = texts.map((text) => text.toLowerCase());
const originalsWith = (phrase: string): number => lowered.filter((text) => text.includes(phrase.toLowerCase())).length;

/** From texts across the folder, the first run of that many words after the middle that `wanted` originals hold. */
function phrases(from: string[], words: number, wanted: 0 | 1, change = (run: string) => run): string[] {
  return Array.from({ length: PHRASES_OF_EACH_KIND }).flatMap((_, n) => {
    const text = from[Math.floor((n * from.length) / PHRASES_OF_EACH_KIND)]!;
    const runs = text.slice(text.length / 2).matchAll(new RegExp(String.raw`\b\w{2,}(?: \w+){${words - 1}}`, "g"));
    return runs.map(([run]) => change(run)).find((phrase) => originalsWith(phrase) === wanted) ?? [];
  });
}

const reversed = (run: string): string => run.split(" ").reverse().join(" ");

async function timed(pattern: string, { withIndex = true } = {}) {
  const [start, usage] = [performance.now(), process.cpuUsage()];
  // A new `Search` has no tree in memory.
  const { search, close } = openSearchFixture(home, process.env);
  const library = await search.library({ corpus: CORPUS });
  let read = 0;
  const watched: typeof library = {
    ...library,
    buildsLacking: withIndex ? library.buildsLacking : async () => [],
    text(...args) {
      read++;
      return library.text(...args);
    },
  };
  const pageImage = (): Promise<Uint8Array> => Promise.reject(new Error("No pages here"));
  const { data } = await runTool("find", { pattern }, { library: watched, settings, pageImage });
  const { user, system } = process.cpuUsage(usage);
  const result = { data, read, ms: performance.now() - start, cpu: (user + system) / 1000 };
  await close();
  return result;
}

function report(name: string, runs: Awaited<ReturnType<typeof timed>>[]): void {
  const figures = (["ms", "cpu", "read"] as const).map((measure) => {
    const sorted = runs.map((run) => Math.round(run[measure])).sort((a, b) => a - b);
    return `${measure} ${sorted[sorted.length >> 1]} (most ${sorted.at(-1)})`.padEnd(24);
  });
  const quick = runs.filter(({ ms }) => ms < 1000).length;
  console.log(`${name.padEnd(34)}${figures.join("")}${quick} of ${runs.length} within a second`);
}

async function indexBytes(): Promise<{ grams: number; rest: number }> {
  if (!settings.ELASTICSEARCH_URL) {
    using database = new DatabaseSync(join(home, "index.db"), { readOnly: true });
    const sizes =
      "SELECT total(pgsize * (name LIKE '%gram_filters%')) AS grams, total(pgsize * (name NOT LIKE '%gram_filters%')) AS rest FROM dbstat";
    const { grams, rest } = database.prepare(sizes).get()!;
    return { grams: Number(grams), rest: Number(rest) };
  }
  const client = new Client({ node: settings.ELASTICSEARCH_URL });
  async function bytesOf(name: string): Promise<number> {
    const index = `${settings.DEEPREAD_PREFIX}-${name}`;
    await client.indices.refresh({ index });
    await client.indices.flush({ index });
    return (await client.indices.stats({ index }))._all.primaries!.store!.size_in_bytes;
  }
  const bytes = { grams: await bytesOf("gram-filters"), rest: await bytesOf("passages") };
  await client.close();
  return bytes;
}

async function measure(): Promise<void> {
  const bytes = await indexBytes();
  const [grams, rest] = [bytes.grams / documents / 1024, bytes.rest / withPassages / 1024];
  console.log(
    `A document's grams take ${grams.toFixed(0)} KB beside ${rest.toFixed(0)} KB: ${((100 * grams) / rest).toFixed(1)}%`,
  );
  const kinds = {
    "three words, in one variant": phrases(
      trees.map((tree) => textOf(variantOf(tree, 1))),
      3,
      0,
    ),
    "two words, in none": phrases(texts, 2, 0, reversed),
    "three words, in none": phrases(texts, 3, 0, reversed),
    "five words, in none": phrases(texts, 5, 0, reversed),
    "five words, in one original": phrases(texts, 5, 1),
  };
  for (const [name, patterns] of Object.entries(kinds)) {
    const runs = [];
    for (const pattern of patterns) runs.push(await timed(pattern));
    report(name, runs);
  }
  const phrase = kinds["five words, in one original"][0]!;
  const scan = await timed(phrase, { withIndex: false });
  deepStrictEqual((await timed(phrase)).data, scan.data);
  report("five words, without the index", [scan]);
  console.log(`${await bench.documents.count(CORPUS)} documents; load ${loadavg()[0]?.toFixed(1)}`);
}

await fill(documents);
if (!flags["fill-only"]) await measure();
await bench.close();
