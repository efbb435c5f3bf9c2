import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** A real server that a test may stop and start again, on the same port and with the same data. */
export interface TestServer extends AsyncDisposable {
  url: string;
  stop(): Promise<void>;
  start(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Resolves to the first truthy result. Errors count as "not yet" until the time is up. */
export async function until<T>(what: string, look: () => Promise<T> | T, seconds = 60): Promise<NonNullable<T>> {
  const deadline = Date.now() + seconds * 1000;
  for (let cause: unknown; ; await sleep(100)) {
    try {
      const result = await look();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Waited ${seconds} s for ${what}`, { cause });
  }
}

/** In a process group of its own, so that stopping it also ends what it started. */
export function localProcess(command: string, args: string[], options: SpawnOptions, isUp: () => Promise<unknown>) {
  let child: ChildProcess | undefined;
  const kill = () => {
    if (child?.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
  };
  return {
    async start() {
      let output = "";
      const started = spawn(command, args, { ...options, detached: true, stdio: ["ignore", "pipe", "pipe"] });
      child = started;
      process.on("exit", kill);
      for (const stream of [started.stdout, started.stderr]) {
        stream.on("data", (chunk) => {
          output = (output + chunk).slice(-4000);
        });
      }
      await until(`${command} to start`, () => started.exitCode !== null || isUp(), 180);
      if (started.exitCode !== null) throw new Error(`${command} ended with status ${started.exitCode}:\n${output}`);
    },
    async stop() {
      if (!child || child.exitCode !== null || child.signalCode !== null) return;
      const ended = once(child, "close");
      kill();
      process.off("exit", kill);
      await ended;
    },
  };
}
