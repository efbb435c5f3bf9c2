import { globSync, mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import { ROOT } from "../support/deployment.ts";

/** Older than any grace, so that a sweep removes whatever it takes for an orphan. */
const LONG_AGO = new Date("2020-01-01");

export function writeArchive(path: string, folder: string): void {
  const names = globSync("**/*", { cwd: folder }).filter((name) => statSync(join(folder, name)).isFile());
  const files = names.sort().map((name) => [name, readFileSync(join(folder, name))] as const);
  for (const [name, bytes] of files) {
    const content = name.endsWith(".gz") ? gunzipSync(bytes) : bytes;
    const local = [ROOT, `${tmpdir()}/`, "127.0.0.1"].find((text) => content.includes(text));
    if (local) throw new Error(`${name} holds ${local}, which belongs to this machine.`);
  }
  writeFileSync(path, zipSync(Object.fromEntries(files), { level: 9 }));
}

export function unpackArchive(path: string, folder: string): void {
  for (const [name, bytes] of Object.entries(unzipSync(readFileSync(path)))) {
    const target = join(folder, name);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, bytes);
    utimesSync(target, LONG_AGO, LONG_AGO);
  }
}
