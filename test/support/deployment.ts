import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { DeepreadClient } from "@deepread/client";
import { freshPrefix } from "./servers/clean.ts";
import { freePort, until } from "./servers/processes.ts";

export type Env = Record<string, string | undefined>;

export const ROOT = join(import.meta.dirname, "..", "..");

/** The built command, as users get it. */
export const BIN = join(ROOT, "services/cli/bin/deepread.js");

export class Process {
  readonly child: ChildProcess;
  readonly ended: Promise<number | null>;
  stdout = "";
  stderr = "";

  constructor(args: string[], cwd: string, env: Env) {
    this.child = spawn(process.execPath, args, { cwd, env });
    this.child.stdout!.setEncoding("utf8").on("data", (text) => {
      this.stdout += text;
    });
    this.child.stderr!.setEncoding("utf8").on("data", (text) => {
      this.stderr += text;
    });
    this.ended = once(this.child, "close").then(([code]) => code);
  }

  get json(): any {
    return JSON.parse(this.stdout);
  }

  get status(): number | null {
    return this.child.exitCode;
  }

  kill(signal: NodeJS.Signals = "SIGKILL"): Promise<number | null> {
    this.child.kill(signal);
    return this.ended;
  }

  async says(text: string): Promise<this> {
    const said = () => (this.stdout + this.stderr).includes(text);
    await until(`"${text}"`, () => said() || this.status !== null);
    if (!said()) throw new Error(`It ended without saying "${text}":\n${this.stderr}`);
    return this;
  }
}

/** The settings for the servers of the test run, under a prefix of their own. */
export const onServers = (): Env => ({
  REDIS_URL: process.env.REDIS_URL,
  ELASTICSEARCH_URL: process.env.ELASTICSEARCH_URL,
  DEEPREAD_PREFIX: freshPrefix(),
});

/** Real processes in a folder of their own, which see none of the developer's settings. */
export class Deployment implements AsyncDisposable {
  readonly folder = mkdtempSync(join(tmpdir(), "deepread-test-"));
  readonly env: Env;
  readonly processes: Process[] = [];

  constructor(env: Env = {}) {
    this.env = {
      PATH: process.env.PATH,
      DEEPREAD_HOME: join(this.folder, "home"),
      DEEPREAD_RETRY_SECONDS: "0.1",
      ...env,
    };
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  /** Returns its name, which commands can use as it is. */
  file(name: string, content: string | Uint8Array): string {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
    return name;
  }

  node(args: string[], env: Env = {}): Process {
    const started = new Process(args, this.folder, { ...this.env, ...env });
    this.processes.push(started);
    return started;
  }

  start(args: string[], env: Env = {}): Process {
    return this.node([BIN, ...args], env);
  }

  async run(args: string[], env: Env = {}): Promise<Process> {
    const started = this.start(args, env);
    await started.ended;
    return started;
  }

  worker(queues: string[], env: Env = {}): Promise<Process> {
    return this.start(["worker", ...queues], env).says("worker started");
  }

  /** Always on the same port, so that a client outlives a restart. */
  async serve(env: Env = {}): Promise<{ process: Process; url: string; client: DeepreadClient }> {
    this.env.DEEPREAD_PORT ??= String(await freePort());
    const settings = { ...this.env, DEEPREAD_HOST: "127.0.0.1", ...env } as Env;
    const process = await this.start(["serve"], settings).says("deepread is at");
    const url = `http://127.0.0.1:${settings.DEEPREAD_PORT}`;
    return { process, url, client: new DeepreadClient({ url, apiKey: settings.DEEPREAD_API_KEY }) };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.processes.map((started) => started.kill()));
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
