import { startServer } from "@deepread/api";
import { loadSettings, untilStopped } from "@deepread/pipeline";
import { type OutputOptions, printResult } from "../output.ts";

export async function serve(flags: OutputOptions & { port?: string; host?: string }): Promise<void> {
  const stopped = untilStopped();
  const { url, close } = await startServer(loadSettings({ DEEPREAD_PORT: flags.port, DEEPREAD_HOST: flags.host }));
  await printResult(flags, { url }, () => `deepread is at ${url}`);
  await stopped;
  await close();
}
