import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };

const FOLDER = join(import.meta.dirname, "releases");

export const keptVersions = (): string[] => readdirSync(FOLDER);

export const keptFile = (version: string, name: string): string => join(FOLDER, version, name);

/** Where to keep something of the package's present version. Once that is tagged, what was kept stands for good. */
export function fileToKeep(name: string): string {
  const { version } = manifest;
  if (execFileSync("git", ["tag", "--list", `v${version}`], { cwd: import.meta.dirname }).length)
    throw new Error(`${version} is released. Raise the version in package.json first.`);
  mkdirSync(join(FOLDER, version), { recursive: true });
  return keptFile(version, name);
}
