import { SingleBar } from "cli-progress";
import { forTerminal, tell } from "./output.ts";

/** In a log, a line this often shows that the work goes on. */
const LOG_EVERY_MS = 15_000;

/** A bar on a terminal, and an occasional line elsewhere. */
export class ProgressBar implements Disposable {
  readonly #noun: string;
  #bar: SingleBar | undefined;
  #loggedAt = Date.now();
  #state = { done: 0, total: 0, detail: "" };

  constructor(noun: string) {
    this.#noun = noun;
  }

  update(change: Partial<{ done: number; total: number; detail: string }>): void {
    this.#state = { ...this.#state, ...change };
    const { done, total, detail } = this.#state;
    if (total === 0) return;
    if (process.stderr.isTTY) {
      const payload = { detail: forTerminal(detail).replace(/\s+/g, " ") };
      if (!this.#bar) this.#start(payload);
      this.#bar?.setTotal(total);
      this.#bar?.update(done, payload);
    } else if (Date.now() - this.#loggedAt > LOG_EVERY_MS) {
      this.#loggedAt = Date.now();
      tell(`${done} of ${total} ${this.#noun}`);
    }
  }

  /** A line that stays, above the bar. */
  note(line: string): void {
    this[Symbol.dispose]();
    tell(line);
    this.update({});
  }

  [Symbol.dispose](): void {
    this.#bar?.stop();
    this.#bar = undefined;
  }

  #start(payload: object): void {
    this.#bar = new SingleBar({
      format: `{bar} {value}/{total} ${this.#noun}  {duration_formatted}  {detail}`,
      barCompleteChar: "█",
      barIncompleteChar: "░",
      barsize: 24,
      clearOnComplete: true,
      // The library then cuts long lines itself, and leaves the terminal's wrapping alone.
      linewrap: true,
      synchronousUpdate: false,
    });
    this.#bar.start(this.#state.total, this.#state.done, payload);
  }
}
