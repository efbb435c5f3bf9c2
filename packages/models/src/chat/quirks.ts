import { bodyText } from "../json.ts";
import type { FailedResponse } from "../server-errors.ts";
import type { ChatRequest } from "./chat.ts";

/** Ways in which a request is changed for a server that has refused the usual form. */
export type Quirk =
  | "no_temperature"
  | "max_completion_tokens"
  | "no_reply_limit"
  | "no_system_role"
  | "no_reasoning_replay"
  | "no_native_tools"
  | "no_calls_without_tools"
  | "no_images";

const hasImages = ({ messages }: ChatRequest): boolean =>
  messages.some((message) => message.role === "user" && Boolean(message.images?.length));

const hasCalls = ({ messages }: ChatRequest): boolean => messages.some(({ role }) => role === "tool");

const UNWANTED = /unsupported|not (supported|permitted|allowed)|unknown|unrecognized|unexpected|extra_forbidden/i;
const OF_IMAGES = /image|vision|multi-?modal|mmproj/i;

/** Tried in this order. Each says whether the refusal could be about the thing that it changes. */
const CURES: Record<Quirk, (said: string, request: ChatRequest) => boolean> = {
  // Reasoning models of OpenAI and others take only their default.
  no_temperature: (said) => /temperature/i.test(said),
  max_completion_tokens: (said) =>
    /max_tokens/.test(said) && (UNWANTED.test(said) || /max_completion_tokens/.test(said)),
  // The limit is above what the model can write, so the model's own is the tighter one.
  no_reply_limit: (said) => /max_(completion_|output_|new_)?tokens|maxOutputTokens/.test(said),
  no_system_role: (said) =>
    /system (role|message)|developer instruction|'system'/i.test(said) && /not |unsupp/i.test(said),
  // Some servers send reasoning and refuse it back; others demand it back, in words that this must not match.
  no_reasoning_replay: (said, request) => hasCalls(request) && /reasoning|thinking/i.test(said) && UNWANTED.test(said),
  // Ollama with a model that has no tool template; vLLM and llama.cpp without their flags.
  no_native_tools: (said, { tools }) =>
    tools.length > 0 &&
    /not support (tool|function)|(tools?|function)\W?( use| calling)? (is|are) not (supported|enabled)|tool-call-parser|--jinja|support tool use/i.test(
      said,
    ),
  // Anthropic and Bedrock want earlier calls' tools defined; Mistral wants no user's turn after a tool's.
  no_calls_without_tools: (said, request) =>
    request.tools.length === 0 && hasCalls(request) && /tool|roles must alternate/i.test(said),
  // Refusals of images are worded in every way, so any refusal that is left may be one.
  no_images: (_, request) => hasImages(request),
};

const REFUSALS = new Set([400, 415, 422]);
/** llama.cpp reports a template's or a model's lack as 500, and OpenRouter as 404; there only plain words count. */
const LOOSE_REFUSALS = new Set([404, 500, 501]);
const CURED_WHEN_LOOSE = new Set<Quirk>(["no_system_role", "no_native_tools", "no_images"]);

/** A change, not yet made, that may get the request accepted. */
export function cureFor({ status, body }: FailedResponse, request: ChatRequest, made: Set<Quirk>): Quirk | undefined {
  const said = bodyText(body);
  const isOpen = (quirk: Quirk): boolean =>
    REFUSALS.has(status) ||
    (LOOSE_REFUSALS.has(status) && CURED_WHEN_LOOSE.has(quirk) && (quirk !== "no_images" || OF_IMAGES.test(said)));
  return (Object.keys(CURES) as Quirk[]).find(
    (quirk) => !made.has(quirk) && isOpen(quirk) && CURES[quirk](said, request),
  );
}
