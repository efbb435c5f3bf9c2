/** Whose move it is after an error: it decides retries, HTTP status and exit status. */
export type Blame =
  /** The call itself is wrong. */
  | "caller"
  /** What was named does not exist. */
  | "missing"
  /** The call is sound, but not in the present state. */
  | "conflict"
  /** A file or a setting cannot be used; trying again gives the same result. */
  | "lasting"
  /** A server is down or busy; trying again may work. */
  | "passing";

const BLAME_BY_CODE = {
  invalid_request: "caller",
  invalid_settings: "caller",
  unauthorized: "caller",
  forbidden: "caller",
  not_found: "missing",
  conflict: "conflict",
  not_ready: "conflict",
  cancelled: "lasting",
  empty_file: "lasting",
  unreadable_file: "lasting",
  unsupported_format: "lasting",
  damaged_file: "lasting",
  password_required: "lasting",
  limit_exceeded: "lasting",
  ocr_failed: "lasting",
  newer_format: "lasting",
  embedding_mismatch: "lasting",
  model_rejected: "lasting",
  context_overflow: "lasting",
  internal: "lasting",
  timeout: "passing",
  rate_limited: "passing",
  unavailable: "passing",
} as const satisfies Record<string, Blame>;

export type ErrorCode = keyof typeof BLAME_BY_CODE;

export const isErrorCode = (code: unknown): code is ErrorCode =>
  typeof code === "string" && Object.hasOwn(BLAME_BY_CODE, code);

export class DeepreadError extends Error {
  override readonly name = "DeepreadError";
  readonly code: ErrorCode;
  /** How long the other side asked us to wait. */
  readonly retryAfterMs: number | undefined;

  constructor(code: ErrorCode, message: string, options: { cause?: unknown; retryAfterMs?: number } = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.retryAfterMs = options.retryAfterMs;
  }

  get blame(): Blame {
    return BLAME_BY_CODE[this.code];
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function toDeepreadError(error: unknown): DeepreadError {
  return error instanceof DeepreadError ? error : new DeepreadError("internal", messageOf(error), { cause: error });
}

/** An error as JSON carries it. */
export function describeError(error: unknown): { code: ErrorCode; message: string } {
  const { code, message } = toDeepreadError(error);
  return { code, message };
}
