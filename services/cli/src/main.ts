import { describeError, toDeepreadError } from "@deepread/core/errors";
import { CommanderError } from "commander";
import { print, tell } from "./output.ts";
import { buildProgram } from "./program.ts";

const EXIT_FAILED = 1;
const EXIT_WRONG_CALL = 2;

// As in `deepread docs | head`.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : EXIT_FAILED));

const args = process.argv.slice(2);
const wantsJson = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined).includes("--json");

async function report(error: unknown): Promise<number> {
  if (error instanceof CommanderError) {
    if (error.exitCode === 0) return 0;
    const message = error.code === "commander.help" ? "Name a command." : error.message.replace(/^error: /, "");
    if (wantsJson) await print(JSON.stringify({ error: { code: "invalid_request", message } }));
    return EXIT_WRONG_CALL;
  }
  const failure = toDeepreadError(error);
  if (wantsJson) await print(JSON.stringify({ error: describeError(failure) }));
  else tell(`error: ${failure.message}`);
  if (failure.code === "internal" && failure.cause instanceof Error) tell(failure.cause.stack ?? "");
  const refused = failure.code === "unauthorized" || failure.code === "forbidden";
  return failure.blame === "caller" && !refused ? EXIT_WRONG_CALL : EXIT_FAILED;
}

try {
  await buildProgram().parseAsync(args, { from: "user" });
} catch (error) {
  process.exitCode = await report(error);
}
