import { AsyncLocalStorage } from "node:async_hooks";

/** The verbosity at which pdf.js warns. */
export const WARNINGS = 1;

const PREFIX = "Warning: ";
/** Of pdf.js's many warnings, those that mean that some of a page's content was skipped. */
const LOSS =
  /^(?:Invalid stream|getContentStream - ignoring|getOperatorList - ignoring (?:errors|XObject)|Unknown command "(?!NaN)|Unterminated|Skipping command|Font "[^"]*" is not available|loadFont - )/;

const listening = new AsyncLocalStorage<string[]>();
let isInstalled = false;

/**
 * pdf.js skips what it cannot read and says so only on the console. This runs `work` with those warnings diverted:
 * the ones that mean lost content are appended to the array that `work` is given. Other output passes through.
 */
export function withComplaints<Result>(work: (losses: string[]) => Promise<Result>): Promise<Result> {
  if (!isInstalled) {
    isInstalled = true;
    const warn = console.warn;
    console.warn = (...parts: unknown[]): void => {
      const [message] = parts;
      const losses = listening.getStore();
      if (!losses || typeof message !== "string" || !message.startsWith(PREFIX)) warn(...parts);
      else if (LOSS.test(message.slice(PREFIX.length))) losses.push(message.slice(PREFIX.length));
    };
  }
  const losses: string[] = [];
  return listening.run(losses, work, losses);
}
