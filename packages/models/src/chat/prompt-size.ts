import { estimateTokens } from "@deepread/core";
import type { ChatMessage, ChatRequest, ToolSpec } from "./chat.ts";

/** The marks that a chat template puts around a message. */
const MESSAGE_TOKENS = 5;
/** Providers charge between 750 and 1,600 for a page. */
const IMAGE_TOKENS = 1200;

/** Errs on the high side, for budgets: tokenizers break at every number, and tables and contents are full of them. */
export function countTokens(text: string): number {
  let numbers = 0;
  let inNumber = false;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const isDigit = code >= 48 && code <= 57;
    if (isDigit && !inNumber) numbers++;
    inNumber = isDigit;
  }
  return estimateTokens(text) + numbers;
}

const toolSizes = new WeakMap<ToolSpec, number>();

export function toolTokens(tools: ToolSpec[]): number {
  return tools.reduce((sum, tool) => {
    const size = toolSizes.get(tool) ?? countTokens(JSON.stringify(tool));
    toolSizes.set(tool, size);
    return sum + size;
  }, 0);
}

export function messageTokens(message: ChatMessage): number {
  const images = message.role === "user" ? (message.images?.length ?? 0) : 0;
  const calls = message.role === "assistant" ? message.calls : [];
  const written = calls.reduce((sum, call) => sum + MESSAGE_TOKENS + countTokens(call.name + call.arguments), 0);
  return MESSAGE_TOKENS + countTokens(message.text) + written + images * IMAGE_TOKENS;
}

export const promptTokens = ({ messages, tools }: Pick<ChatRequest, "messages" | "tools">): number =>
  messages.reduce((sum, message) => sum + messageTokens(message), toolTokens(tools));
