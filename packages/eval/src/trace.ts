import { shownPassageSchema, type TraceStep } from "@deepread/core";
import { z } from "zod";

const callSchema = z.object({
  type: z.literal("tool"),
  round: z.int(),
  name: z.string(),
  args: z.unknown(),
  status: z.string(),
  output: z.string().default(""),
  passages: z.array(shownPassageSchema).default([]),
});
export type Call = z.infer<typeof callSchema>;

const stepSchema = z.discriminatedUnion("type", [
  callSchema,
  z.object({
    type: z.literal("model"),
    calls: z.array(z.string()),
    text: z.string(),
    input_tokens: z.int(),
    output_tokens: z.int(),
  }),
  z.object({ type: z.literal("notice"), message: z.string(), whole: z.array(z.string()).default([]) }),
]);
export type Step = z.infer<typeof stepSchema>;

/** A later server may record kinds of step that no measure here knows. */
export const stepsOf = (trace: TraceStep[]): Step[] => trace.flatMap((step) => stepSchema.safeParse(step).data ?? []);

export const callsOf = (trace: TraceStep[]): Call[] => stepsOf(trace).filter((step) => step.type === "tool");

export const wholeDocumentsOf = (trace: TraceStep[]): string[] =>
  stepsOf(trace).flatMap((step) => (step.type === "notice" ? step.whole : []));

/**
 * The calls that the model asked for and got. The reader also searches by itself, and reads a result again to make it
 * fit; the passages that stand in for a missing answer have no output, since no model saw them.
 */
function ownCalls(trace: TraceStep[]): Call[] {
  const own: Call[] = [];
  let asked: string[] = [];
  for (const step of stepsOf(trace)) {
    if (step.type === "model") asked = step.calls;
    if (step.type !== "tool" || !step.output || !asked.includes(step.name)) continue;
    asked = asked.toSpliced(asked.indexOf(step.name), 1);
    own.push(step);
  }
  return own;
}

const isSearch = ({ name }: Call): boolean => name === "retrieve";
const isRead = ({ name }: Call): boolean => name === "read_section";

/** The paper's measures of behaviour. Failed and repeated calls count as calls, and as neither search nor read. */
export function behaviourOf(trace: TraceStep[]): {
  calls: number;
  retrieves: number;
  reads: number;
  locate_then_read: boolean;
} {
  const calls = ownCalls(trace);
  const done = calls.filter(({ status }) => status === "done");
  const first = done.find((call) => isSearch(call) || isRead(call));
  return {
    calls: calls.length,
    retrieves: done.filter(isSearch).length,
    reads: done.filter(isRead).length,
    locate_then_read:
      first !== undefined && isSearch(first) && done.some((call) => isRead(call) && call.round > first.round),
  };
}
