#!/usr/bin/env node
// Plain JavaScript that any Node can start: on one that is too old, it hands over to the Node that we depend on.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import module from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const NEEDED_MAJOR = 24;

function ownNode() {
  try {
    const manifest = module.createRequire(import.meta.url).resolve("node/package.json");
    return ["node", "node.exe"].map((name) => join(dirname(manifest), "bin", name)).find((path) => existsSync(path));
  } catch {
    return undefined;
  }
}

function handOver() {
  const node = ownNode();
  if (!node) {
    console.error(
      `deepread needs Node ${NEEDED_MAJOR}, and this is ${process.version}. Upgrade it, or run: npm rebuild node`,
    );
    process.exit(1);
  }
  // Through the channel, the child learns if we are killed.
  const child = spawn(node, [fileURLToPath(import.meta.url), ...process.argv.slice(2)], {
    stdio: ["inherit", "inherit", "inherit", "ipc"],
    env: { ...process.env, DEEPREAD_LAUNCHED: "1" },
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => {
    if (!signal) process.exit(code);
    process.removeAllListeners(signal).kill(process.pid, signal);
  });
}

if (Number.parseInt(process.versions.node, 10) < NEEDED_MAJOR) handOver();
else {
  if (process.env.DEEPREAD_LAUNCHED && process.channel) {
    process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
    process.channel.unref();
  }
  module.enableCompileCache();
  await import("../dist/main.mjs");
}
