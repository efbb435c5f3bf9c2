import { parseJson } from "../json.ts";
import type { AssistantMessage, ChatMessage, ChatRequest, ToolSpec } from "./chat.ts";
import type { Quirk } from "./quirks.ts";

/** The request as this server takes it. */
export function requestBody(model: string, request: ChatRequest, quirks: Set<Quirk>): Record<string, unknown> {
  const { tools, replyTokens } = request;
  const inPrompt = quirks.has("no_native_tools");
  let { messages } = request;
  if (inPrompt && tools.length > 0) messages = withToolsDescribed(messages, tools);
  if (inPrompt || (tools.length === 0 && quirks.has("no_calls_without_tools"))) messages = messages.map(asPlainText);
  if (quirks.has("no_system_role")) {
    messages = messages.map((message) => (message.role === "system" ? { role: "user", text: message.text } : message));
  }
  const limitName = quirks.has("max_completion_tokens") ? "max_completion_tokens" : "max_tokens";
  return {
    model,
    messages: joinUserTurns(messages).map((message) => wireMessage(message, quirks)),
    ...(tools.length > 0 && !inPrompt && { tools: tools.map((tool) => ({ type: "function", function: tool })) }),
    ...(!quirks.has("no_reply_limit") && { [limitName]: replyTokens }),
    ...(!quirks.has("no_temperature") && { temperature: 0 }),
  };
}

function withToolsDescribed(messages: ChatMessage[], tools: ToolSpec[]): ChatMessage[] {
  const description = [
    "You have these tools:",
    ...tools.map((tool) => JSON.stringify(tool)),
    'To call one, reply with only: <tool_call>{"name": "TOOL", "arguments": {...}}</tool_call>',
  ].join("\n");
  const [first, ...rest] = messages;
  if (first?.role !== "system") return [{ role: "system", text: description }, ...messages];
  return [{ role: "system", text: `${first.text}\n\n${description}` }, ...rest];
}

function asPlainText(message: ChatMessage): ChatMessage {
  if (message.role === "tool") return { role: "user", text: `<tool_response>\n${message.text}\n</tool_response>` };
  if (message.role !== "assistant") return message;
  const written = message.calls.map(
    (call) =>
      `<tool_call>{"name": ${JSON.stringify(call.name)}, "arguments": ${validJson(call.arguments)}}</tool_call>`,
  );
  return { ...message, text: [message.text, ...written].join("\n").trim(), calls: [] };
}

/** Many chat templates insist that the user's and the model's turns alternate. */
function joinUserTurns(messages: ChatMessage[]): ChatMessage[] {
  const joined: ChatMessage[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === "user" && message.role === "user") {
      const images = [...(last.images ?? []), ...(message.images ?? [])];
      joined[joined.length - 1] = { role: "user", text: `${last.text}\n\n${message.text}`, images };
    } else joined.push(message);
  }
  return joined;
}

function wireMessage(message: ChatMessage, quirks: Set<Quirk>): object {
  const { role } = message;
  // Half of a surrogate pair, left by a cut, makes strict JSON parsers refuse the whole request.
  const text = message.text.toWellFormed();
  if (role === "assistant") return wireAssistant(message, !quirks.has("no_reasoning_replay"));
  if (role === "tool") return { role, tool_call_id: message.callId, content: text };
  if (role === "system" || !message.images?.length) return { role, content: text };
  if (quirks.has("no_images")) return { role, content: `${text}\n(The images are left out: this model takes none.)` };
  const images = message.images.map((png) => ({
    type: "image_url",
    image_url: { url: `data:image/png;base64,${png}` },
  }));
  return { role, content: [{ type: "text", text }, ...images] };
}

function wireAssistant({ text, calls, extra }: AssistantMessage, withExtra: boolean): object {
  const own = withExtra ? extra : {};
  if (calls.length === 0) return { role: "assistant", content: text || "(no reply)", ...own };
  const tool_calls = calls.map((call) => ({
    id: call.id,
    type: "function",
    function: { name: call.name, arguments: validJson(call.arguments) },
    ...call.extra,
  }));
  return { role: "assistant", content: text || null, tool_calls, ...own };
}

/** Servers parse the arguments of earlier calls, and refuse the conversation over a malformed one. */
const validJson = (text: string): string => (parseJson(text) === undefined ? "{}" : text);
