import { execFile, execFileSync } from "node:child_process";
import { globSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { ROOT } from "../support/deployment.ts";

/** The Node that runs npm itself, which is the user's own and may be older than ours. */
export const SYSTEM_NODE = process.env.npm_node_execpath ?? process.execPath;

export interface Installation {
  /** The `deepread` command, as npm linked it. */
  bin: string;
  /** Holds the package and all that it depends on. */
  modules: string;
}

/** Runs a program as from the user's shell: without the checkout's tools, or what `npm run` told us about it. */
export async function runAsUser(program: string, args: string[], cwd: string): Promise<string> {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|userconfig))|NODE_ENV)/.test(name),
  );
  const path = process.env.PATH!.split(delimiter).filter((folder) => !folder.includes("node_modules"));
  const env = { ...Object.fromEntries(kept), PATH: [dirname(SYSTEM_NODE), ...path].join(delimiter) };
  try {
    return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: Infinity })).stdout;
  } catch (cause: any) {
    throw new Error(`${cause.message}\n${cause.stdout}`, { cause });
  }
}

const QUIET = ["--no-audit", "--no-fund", "--loglevel=error"];

/** Both the tarball and the URL are of the last commit, so that what is checked is what was committed. */
const COMMIT = execFileSync("git", ["rev-parse", "HEAD"], { cwd: ROOT }).toString().trim();
export const GIT_URL = `git+${pathToFileURL(ROOT)}#${COMMIT}`;

export async function pack(folder: string): Promise<string> {
  const clone = join(folder, "clone");
  await runAsUser("git", ["clone", "--quiet", ROOT, clone], folder);
  await runAsUser("git", ["switch", "--quiet", "--detach", COMMIT], clone);
  await runAsUser("npm", ["ci", ...QUIET], clone);
  await runAsUser("npm", ["pack", "--pack-destination", folder, ...QUIET], clone);
  return join(folder, globSync("*.tgz", { cwd: folder })[0]!);
}

const inModules = (modules: string): Installation => ({ bin: join(modules, ".bin/deepread"), modules });

export async function intoProject(source: string, folder: string, flags: string[] = []): Promise<Installation> {
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await runAsUser("npm", ["install", source, ...flags, ...QUIET], folder);
  return inModules(join(folder, "node_modules"));
}

export async function globally(source: string, folder: string, flags: string[] = []): Promise<Installation> {
  mkdirSync(join(folder, "lib"));
  await runAsUser("npm", ["install", "--global", "--prefix", folder, source, ...flags, ...QUIET], folder);
  return { bin: join(folder, "bin/deepread"), modules: join(folder, "lib/node_modules") };
}

/** npx installs into npm's cache, so it is given one that goes when the folder does. */
export async function byNpx(source: string, folder: string): Promise<Installation> {
  const cache = join(folder, "cache");
  await runAsUser("npx", ["--yes", "--cache", cache, ...QUIET, "--package", source, "deepread", "--version"], folder);
  return inModules(globSync(join(cache, "_npx/*/node_modules"))[0]!);
}
