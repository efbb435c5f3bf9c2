import type { z } from "zod";
import { DeepreadError } from "./errors.ts";
import { describeIssues } from "./failure.ts";

/** A word that is not among those that we know, such as a new status, outcome or kind of job. */
function isNewWord({ code, input, path }: z.core.$ZodIssue): boolean {
  if (code === "invalid_union") return typeof Object(input)[path.at(-1) ?? ""] === "string";
  return (
    code === "unrecognized_keys" || ((code === "invalid_value" || code === "invalid_key") && typeof input === "string")
  );
}

/** Checks what a server answered. It may be of a later release, whose new words must not break this one. */
export function parseReply<T>(schema: z.ZodType<T>, reply: unknown, server = "The server"): T {
  const result = schema.safeParse(reply, { reportInput: true });
  if (result.success) return result.data;
  if (result.error.issues.every(isNewWord)) return reply as T;
  throw new DeepreadError("internal", `${server} does not answer as deepread does: ${describeIssues(result.error)}`);
}
