import { DeepreadError, describeIssues, errorFrom, messageOf } from "@deepread/core";
import { z } from "zod";

export interface ClientOptions {
  /** Such as `http://127.0.0.1:3000`. */
  url: string;
  apiKey?: string;
  fetch?: typeof fetch;
}

export interface Call {
  method?: "GET" | "POST" | "DELETE";
  /** The first segment of the path; `v1` without it. */
  root?: string;
  /** Each segment is escaped. */
  path: (string | number)[];
  query?: Record<string, string | number | string[] | undefined>;
  json?: object;
  body?: ReadableStream<Uint8Array> | FormData;
  headers?: Record<string, string | undefined>;
  signal?: AbortSignal;
}

const problemSchema = z.object({ code: z.string(), detail: z.string() });

export class Http {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  async json<T>(schema: z.ZodType<T>, call: Call): Promise<T> {
    const response = await this.send(call);
    const text = await response.text().catch((cause: unknown) => this.lost(cause, call.signal));
    const result = schema.safeParse(parsedOrNull(text));
    if (result.success) return result.data;
    throw new DeepreadError(
      "internal",
      `${this.#origin} does not answer as deepread does: ${describeIssues(result.error)}`,
    );
  }

  /** Throws a DeepreadError unless the status is a success. */
  async send({
    method = "GET",
    root = "v1",
    path,
    query = {},
    json,
    body,
    headers = {},
    signal,
  }: Call): Promise<Response> {
    const { url: base, apiKey, fetch: send = fetch } = this.#options;
    const url = new URL(`${base.replace(/\/$/, "")}/${root}/${path.map(encodeURIComponent).join("/")}`);
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values ?? []].flat()) url.searchParams.append(name, String(value));
    }
    const all = { authorization: apiKey && `Bearer ${apiKey}`, "content-type": json && "application/json", ...headers };
    const response = await send(url, {
      method,
      signal,
      headers: Object.entries(all).flatMap(([name, value]): [string, string][] => (value ? [[name, value]] : [])),
      body: json ? JSON.stringify(json) : body,
      duplex: "half",
      // To follow one, fetch would keep a copy of the whole upload.
      redirect: "error",
    }).catch((cause: unknown) => this.lost(cause, signal));
    if (response.ok) return response;

    const problem = problemSchema.safeParse(parsedOrNull(await response.text().catch(() => ""))).data;
    const retryAfterMs = Number(response.headers.get("retry-after")) * 1000 || undefined;
    const code = problem?.code ?? (response.status >= 502 ? "unavailable" : "internal");
    throw errorFrom(
      { code, message: problem?.detail ?? `${this.#origin} answered ${response.status}.` },
      { retryAfterMs },
    );
  }

  lost(cause: unknown, signal?: AbortSignal): never {
    signal?.throwIfAborted();
    const reason = cause instanceof Error && cause.cause ? messageOf(cause.cause) : messageOf(cause);
    throw new DeepreadError("unavailable", `${this.#origin} does not answer: ${reason || "no connection"}`, { cause });
  }

  get #origin(): string {
    return new URL(this.#options.url).origin;
  }
}

function parsedOrNull(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
