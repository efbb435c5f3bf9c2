import type { Prices, Spending } from "@deepread/core";
import type { BatchSpec, Catalogue, Ledger } from "@deepread/store";
import { sharedPerJob } from "../jobs/per-job.ts";

export interface Tokens {
  input_tokens: number;
  output_tokens: number;
  cached_input_tokens?: number;
}

/** What a request used, or why it has no reply. */
export type Settlement = Tokens | "refused" | "abandoned";

/** `wait`: requests in flight may yet use up the rest. `full`: the cap leaves no room for this request. */
export type Admission = "granted" | "wait" | "full";

/** A request is expected to write at most this many times the longest reply so far. */
const REPLY_MARGIN = 2;
const MIN_REPLY_TOKENS = 128;

const PER_MILLION = 1e6;

export function costOf({ input_tokens, output_tokens, cached_input_tokens = 0 }: Tokens, prices: Prices): number {
  const { input, output, cached_input = input } = prices;
  return (
    ((input_tokens - cached_input_tokens) * input + cached_input_tokens * cached_input + output_tokens * output) /
    PER_MILLION
  );
}

const emptyLedger = (job_id: string): Ledger => ({
  job_id,
  spent: { requests: 0, input_tokens: 0, cached_input_tokens: 0, output_tokens: 0 },
  reserved: {},
  longest_reply: 0,
  undercount: 0,
});

export async function readSpending({ ledgers }: Catalogue, jobId: string, prices: Prices | null): Promise<Spending> {
  const { spent } = (await ledgers.get(jobId)) ?? emptyLedger(jobId);
  return { ...spent, cost: prices && Number(costOf(spent, prices).toPrecision(12)) };
}

export const isCapped = ({ max_tokens, max_cost }: BatchSpec): boolean => max_tokens !== null || max_cost !== null;

function exceeds({ max_tokens, max_cost, prices }: BatchSpec, amounts: Tokens[]): boolean {
  const total = (measure: (tokens: Tokens) => number): number =>
    amounts.reduce((sum, tokens) => sum + measure(tokens), 0);
  if (max_tokens !== null && total((tokens) => tokens.input_tokens + tokens.output_tokens) > max_tokens) return true;
  return max_cost !== null && prices !== null && total((tokens) => costOf(tokens, prices)) > max_cost;
}

export interface Bookkeeper {
  reserve(jobId: string, cell: number, estimate: Tokens, caps: BatchSpec, forMs: number): Promise<Admission>;
  settle(jobId: string, cell: number, estimate: Tokens, used: Settlement): Promise<void>;
}

/** A batch's spending, kept in the catalogue so that a cap outlives Redis. */
export function openBookkeeper({ ledgers }: Catalogue): Bookkeeper {
  const book = sharedPerJob<(ledger: Ledger) => Admission, Admission>(async (jobId, entries) => {
    let admissions: Admission[] = [];
    await ledgers.update(jobId, (stored = emptyLedger(jobId)) => {
      const ledger = structuredClone(stored);
      admissions = entries.map((enter) => enter(ledger));
      return JSON.stringify(ledger) === JSON.stringify(stored) ? undefined : ledger;
    });
    return admissions;
  });

  return {
    reserve: async (jobId, cell, estimate, caps, forMs) =>
      (await book(jobId, (ledger) => {
        writeOffLost(ledger, cell);
        const expected = {
          input_tokens: Math.ceil(estimate.input_tokens * Math.max(1, ledger.undercount)),
          output_tokens: Math.max(MIN_REPLY_TOKENS, ledger.longest_reply * REPLY_MARGIN),
        };
        const inFlight = Object.values(ledger.reserved);
        // Until one reply has shown how the server counts, requests go one at a time.
        if (inFlight.length > 0 && ledger.spent.requests === 0) return "wait";
        if (exceeds(caps, [ledger.spent, ...inFlight, expected])) return inFlight.length > 0 ? "wait" : "full";
        ledger.reserved[cell] = { ...expected, until: Date.now() + forMs };
        return "granted";
      })) ?? "wait",

    async settle(jobId, cell, estimate, used) {
      await book(jobId, (ledger) => {
        delete ledger.reserved[cell];
        if (used === "abandoned") ledger.spent.input_tokens += estimate.input_tokens;
        if (typeof used === "string") return "granted";
        ledger.spent.requests++;
        ledger.spent.input_tokens += used.input_tokens;
        ledger.spent.cached_input_tokens += used.cached_input_tokens ?? 0;
        ledger.spent.output_tokens += used.output_tokens;
        ledger.longest_reply = Math.max(ledger.longest_reply, used.output_tokens);
        ledger.undercount = Math.max(ledger.undercount, used.input_tokens / Math.max(1, estimate.input_tokens));
        return "granted";
      });
    },
  };
}

/** A worker that died had sent its request, so its prompt counts as paid for. */
function writeOffLost(ledger: Ledger, askingCell: number): void {
  for (const [cell, { input_tokens, until }] of Object.entries(ledger.reserved)) {
    if (Number(cell) !== askingCell && until > Date.now()) continue;
    ledger.spent.input_tokens += input_tokens;
    delete ledger.reserved[cell];
  }
}
