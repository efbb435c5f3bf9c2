#!/usr/bin/env node
// Plain JavaScript that any Node can start: on one that is too old, it hands over to the Node that we depend on.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import module from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const NEEDED_MAJOR = 24;

/** Help loads no command's code, so this Node can print it without waiting for a second one to start. */
const HELP_MAJOR = 20;
const HELP_FLAGS = ["--help", "-h", "--version", "-V"];

const args = process.argv.slice(2);
const major = Number.parseInt(process.versions.node, 10);
const wasHandedOver = Boolean(process.env.DEEPREAD_LAUNCHED && process.channel);

function ownNode() {
  try {
    const manifest = module.createRequire(import.meta.url).resolve("node/package.json");
    return ["node", "node.exe"].map((name) => join(dirname(manifest), "bin", name)).find((path) => existsSync(path));
  } catch {
    return undefined;
  }
}

function giveUp(advice) {
  console.error(`deepread needs Node ${NEEDED_MAJOR}, and this is ${process.version}. ${advice}`);
  process.exit(1);
}

function handOver() {
  // A project may hold an older `node` package of its own, which would hand over to itself without end.
  const node = wasHandedOver ? undefined : ownNode();
  if (!node) giveUp("Upgrade it, or install deepread again with the install script of the `node` package allowed.");
  // Through the channel, the child learns if we are killed.
  const child = spawn(node, [fileURLToPath(import.meta.url), ...args], {
    stdio: ["inherit", "inherit", "inherit", "ipc"],
    env: { ...process.env, DEEPREAD_LAUNCHED: "1" },
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  child.on("error", (error) => giveUp(`Upgrade it, since our own does not start here: ${error.message}`));
  child.on("exit", (code, signal) => {
    if (!signal) process.exit(code);
    process.removeAllListeners(signal).kill(process.pid, signal);
  });
}

// After another flag, it could be that flag's value.
const isHelp = HELP_FLAGS.includes(args.find((arg) => arg.startsWith("-")));

if (major < (isHelp ? HELP_MAJOR : NEEDED_MAJOR)) handOver();
else {
  if (wasHandedOver) {
    process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
    process.channel.unref();
  }
  module.enableCompileCache?.();
  await import("../dist/main.mjs");
}
