import { z } from "zod";
import { DeepreadError, isErrorCode } from "./errors.ts";

export const failureSchema = z.object({ code: z.string(), message: z.string() });
export type Failure = z.infer<typeof failureSchema>;

export const errorFrom = ({ code, message }: Failure, options?: { retryAfterMs?: number }): DeepreadError =>
  new DeepreadError(isErrorCode(code) ? code : "internal", message, options);

export const describeIssues = (error: z.ZodError): string =>
  error.issues.map(({ path, message }) => (path.length ? `${path.join(".")}: ${message}` : message)).join("; ");

/** Checks what a caller sent. */
export function parseRequest<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new DeepreadError("invalid_request", describeIssues(result.error));
}
