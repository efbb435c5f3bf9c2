import { globSync, readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { gzipSync } from "node:zlib";
import { test } from "vitest";
import { Deployment } from "../support/deployment.ts";
import { unpackArchive } from "./archive.ts";
import { keptFile, keptVersions } from "./releases.ts";

const LATER = 999;
const STAMP = JSON.stringify({ format_version: LATER });

function stampDatabase(path: string): void {
  using database = new DatabaseSync(path);
  database.exec(`PRAGMA user_version = ${LATER}`);
}

const stampBlobs = (name: string) => (here: Deployment) => {
  for (const blob of globSync(`home/blobs/**/${name}`, { cwd: here.folder })) here.file(blob, gzipSync(STAMP));
};

const CASES: [what: string, stamp: (here: Deployment) => unknown, command: (batch: string) => string[]][] = [
  ["catalogue.db", (here) => stampDatabase(here.path("home/catalogue.db")), () => ["docs"]],
  ["index.db", (here) => stampDatabase(here.path("home/index.db")), () => ["docs"]],
  ["section tree", stampBlobs("tree.json.gz"), () => ["toc", "report.pdf", "--corpus", "archive"]],
  ["batch plan", stampBlobs("plan.json.gz"), (batch) => ["results", batch, "--summary"]],
  ["backup", (here) => here.file("backup/backup.json", STAMP), () => ["restore", "backup"]],
];

test.concurrent.for(CASES)("a later release's %s is refused by name", async ([what, stamp, command], { expect }) => {
  await using here = new Deployment();
  unpackArchive(keptFile(keptVersions()[0]!, "embedded.zip"), here.folder);
  stamp(here);
  const { finishedBatch } = JSON.parse(readFileSync(here.path("contents.json"), "utf8"));
  const { status, json } = await here.run([...command(finishedBatch), "--json"]);
  expect([status, json.error?.code]).toEqual([1, "newer_format"]);
  expect(json.error.message).toMatch(new RegExp(`${what} has format ${LATER}.*Upgrade deepread`));
});
