import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { loadTree, loadTreeText, treeKey } from "./build-blobs.ts";
import { openDiskBlobs } from "./disk-blobs.ts";

const folder = mkdtempSync(join(tmpdir(), "deepread-test-"));
const blobs = openDiskBlobs(folder);
afterAll(() => rmSync(folder, { recursive: true }));

test.each([
  ["cut short", gzipSync("{}").subarray(0, 12), /builds\/ab\/abc\/tree.json.gz is damaged/],
  ["not JSON", gzipSync("secret"), /tree.json.gz is damaged: it is not JSON.$/],
  ["of a later release", gzipSync('{"format_version":99,"parts":[]}'), /Upgrade deepread/],
])("a tree that is %s is refused, whole or as text", async (_, bytes, message) => {
  await blobs.put(treeKey("abc"), bytes);
  await expect(loadTree(blobs, "abc")).rejects.toThrow(message);
  await expect(loadTreeText(blobs, "abc")).rejects.toThrow(message);
});
