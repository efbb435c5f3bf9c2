import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { openSqliteIndex } from "./sqlite-index.ts";
import { searchIndexContract } from "./testing/contract.ts";

const folder = mkdtempSync(join(tmpdir(), "deepread-index-"));
afterAll(() => rmSync(folder, { recursive: true }));

searchIndexContract(() => openSqliteIndex(join(folder, "index.db")));
