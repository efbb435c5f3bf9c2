import type { TraceStep } from "@deepread/core";

const keyOf = ({ type, round, name, args, status, message }: TraceStep): string =>
  JSON.stringify([type, round, name, args, status, message]);

/** A question's events hold every attempt. One that is resumed runs its last tools again, or a whole round. */
export function withStep(trace: TraceStep[], step: TraceStep): TraceStep[] {
  if (step.type === "model") return [...trace.filter(({ round }) => round < step.round), step];
  return trace.some((earlier) => keyOf(earlier) === keyOf(step)) ? trace : [...trace, step];
}
