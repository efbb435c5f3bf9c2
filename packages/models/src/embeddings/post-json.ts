import { DeepreadError } from "@deepread/core";
import type { z } from "zod";
import { basicAuthorization } from "../address.ts";
import { parseJson } from "../json.ts";
import {
  connectionError,
  describeServer,
  detailOf,
  type ModelServer,
  responseError,
  timeoutError,
} from "../server-errors.ts";

export interface Endpoint extends ModelServer {
  /** Below `url`. */
  path: string;
  apiKey: string | undefined;
  timeoutSeconds: number;
}

/** One request, without retries. The time limit covers the reply's body too. */
export async function postJson<T>(
  endpoint: Endpoint,
  body: object,
  schema: z.ZodType<T>,
  signal?: AbortSignal,
): Promise<T> {
  const { response, text } = await send(endpoint, body, signal);
  if (!response.ok) throw responseError(endpoint, { status: response.status, headers: response.headers, body: text });
  const reply = schema.safeParse(parseJson(text));
  if (reply.success) return reply.data;
  throw new DeepreadError(
    "model_rejected",
    `${describeServer(endpoint)} gave a reply of the wrong shape to /${endpoint.path}: ${detailOf(text, endpoint)} Check ${endpoint.settingPrefix}_BASE_URL.`,
  );
}

async function send(
  endpoint: Endpoint,
  body: object,
  signal: AbortSignal | undefined,
): Promise<{ response: Response; text: string }> {
  const { path, apiKey, timeoutSeconds } = endpoint;
  const url = new URL(endpoint.url);
  url.pathname = url.pathname.replace(new RegExp(`(/${path})?/*$`), `/${path}`);
  const authorization = apiKey ? `Bearer ${apiKey}` : basicAuthorization(url);
  url.username = url.password = "";
  const timeoutMs = Math.ceil(timeoutSeconds * 1000);
  const deadline = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(url, {
      method: "POST",
      // Documents go only where the settings say.
      redirect: "manual",
      headers: { "content-type": "application/json", ...(authorization && { authorization }) },
      body: JSON.stringify(body),
      signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
    });
    return { response, text: await response.text() };
  } catch (error) {
    signal?.throwIfAborted();
    throw deadline.aborted ? timeoutError(endpoint, timeoutMs) : connectionError(endpoint, error);
  }
}
