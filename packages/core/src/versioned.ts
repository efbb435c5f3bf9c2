import { z } from "zod";
import { DeepreadError } from "./errors.ts";

const stampSchema = z.object({ format_version: z.int() });

/** Checks stored data, and tells data from a later release apart from damaged data. */
export function readVersioned<T>(what: string, version: number, schema: z.ZodType<T>, stored: unknown): T {
  const found = stampSchema.safeParse(stored).data?.format_version;
  if (found !== undefined) assertKnownVersion(what, found, version);
  const result = schema.safeParse(stored);
  if (result.success) return result.data;
  throw new DeepreadError("internal", `The stored ${what} is damaged: ${z.prettifyError(result.error)}`);
}

export function assertKnownVersion(what: string, found: number, known: number): void {
  if (found <= known) return;
  throw new DeepreadError(
    "newer_format",
    `The stored ${what} has format ${found}, and this deepread reads up to ${known}. Upgrade deepread.`,
  );
}
