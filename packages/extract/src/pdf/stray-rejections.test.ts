import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { rawPdf, show } from "./testing/raw-pdf.ts";

/** In a process of its own, because the test runner listens for rejections too. */
function readInProcess(pdf: Uint8Array, then = "") {
  const script = `
    import { readFileSync } from "node:fs";
    import { extractPdf } from ${JSON.stringify(new URL("./extract-pdf.ts", import.meta.url).href)};
    console.log(await extractPdf(readFileSync(0)).then(() => "read", (error) => error.code));
    ${then}`;
  return spawnSync(process.execPath, ["--input-type=module", "-e", script], { input: pdf, encoding: "utf8" });
}

test("a damaged page that pdf.js fetched ahead does not end the process, and other rejections still do", () => {
  const unclosed = { content: show("Lost"), entries: "/Note (never closed" };
  const pdf = rawPdf([{ content: show("Kept") }, unclosed, unclosed]);
  const { stdout, stderr } = readInProcess(pdf, `setTimeout(() => Promise.reject(new Error("our own bug")), 20);`);
  expect(stdout).toMatch(/^(read|damaged_file)$/m);
  expect(stderr).toContain("Error: our own bug");
});
