import { z } from "zod";

const toolCallSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** As the model wrote them, so perhaps not JSON. */
  arguments: z.string(),
  /** The provider's own fields of the call, such as a signature. They go back unchanged. */
  extra: z.record(z.string(), z.unknown()),
});
export type ToolCall = z.infer<typeof toolCallSchema>;

export const assistantMessageSchema = z.object({
  role: z.literal("assistant"),
  /** Without reasoning, and without calls that were written as text. */
  text: z.string(),
  calls: z.array(toolCallSchema),
  /** The provider's own fields of the message, such as its reasoning. They go back unchanged. */
  extra: z.record(z.string(), z.unknown()),
});
export type AssistantMessage = z.infer<typeof assistantMessageSchema>;

export type ChatMessage =
  | { role: "system"; text: string }
  /** Images are PNG, in base64. */
  | { role: "user"; text: string; images?: string[] }
  | { role: "tool"; text: string; callId: string }
  | AssistantMessage;

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: object;
}

/** In the request's `tools`, or described in the prompt, for servers that drop or refuse those. */
export type ToolDelivery = "native" | "prompt";

export interface ChatRequest {
  messages: ChatMessage[];
  tools: ToolSpec[];
  replyTokens: number;
  /** In place of what is known of the server. */
  toolDelivery?: ToolDelivery;
  signal?: AbortSignal;
}

export interface TokenCounts {
  input_tokens: number;
  /** The part of the input that came from the provider's cache. */
  cached_input_tokens: number;
  output_tokens: number;
}

export interface ChatReply {
  message: AssistantMessage;
  /** Null when the server does not count. */
  usage: TokenCounts | null;
  /** It ended at `replyTokens`. */
  cutOff: boolean;
}

/** What replies and refusals have shown of the server so far. */
export interface ServerKnowledge {
  toolDelivery?: ToolDelivery;
  /** The context length that it has named in a refusal. */
  contextTokens?: number;
  /** The most tokens that it has counted in a prompt. */
  longestPrompt?: number;
  refusesImages?: boolean;
}

export interface Chat {
  readonly model: string;
  readonly known: ServerKnowledge;
  /** Adapts to parameters that the server rejects. Never retries a passing fault: that is its caller's to do. */
  complete(request: ChatRequest): Promise<ChatReply>;
}
