/** What a server loses without a word shows only in its count of the prompt's tokens. */

import type { ChatReply, ChatRequest, ToolSpec } from "./chat.ts";
import { promptTokens, toolTokens } from "./prompt-size.ts";

/** A request's size in tokens, by our estimate and by the server's count. */
export interface MeasuredSize {
  estimated: number;
  counted: number;
}

/** No tokenizer makes fewer than this share of our estimate; the best, on Chinese, come to 0.55. */
const FEWEST_TOKENS_SHARE = 0.45;
/** A prompt that was cut to the window is counted as the window, give or take a few marks. */
const WINDOW_SLACK_TOKENS = 4;
/** A count that merely happens to be round is close to what was expected. */
const ROUND_COUNT_SHARE = 0.85;
const SMALLEST_WINDOW_TOKENS = 1024;
/** Less growth than this is lost among the marks of a template and the reasoning that it drops. */
const TELLING_GROWTH_TOKENS = 1000;

/** `before` is an earlier request of the same conversation that was read whole. */
export function wasTruncated(request: ChatRequest, counted: number, before?: MeasuredSize | null): boolean {
  // Servers count images in too many ways, and some drop tools, which is another fault.
  const messages = request.messages.map((message) => (message.role === "user" ? { ...message, images: [] } : message));
  const text = promptTokens({ messages, tools: [] });
  if (text < SMALLEST_WINDOW_TOKENS) return false;
  if (counted < text * FEWEST_TOKENS_SHARE) return true;

  const estimated = text + toolTokens(request.tools);
  const expected = estimated * (before ? Math.min(before.counted / before.estimated, 1) : 1);
  if (counted >= expected * ROUND_COUNT_SHARE) return false;
  const window = Math.max(SMALLEST_WINDOW_TOKENS, 2 ** Math.round(Math.log2(counted)));
  if (Math.abs(counted - window) <= WINDOW_SLACK_TOKENS) return true;
  // Ollama drops whole messages, which leaves a count that is not round, and that has stopped growing.
  const growth = estimated - (before?.estimated ?? estimated);
  return growth >= TELLING_GROWTH_TOKENS && counted - (before?.counted ?? 0) < growth * FEWEST_TOKENS_SHARE;
}

/** From the replies to one request, sent with its tools in their field and then in the prompt. */
export function toolsWereDropped(tools: ToolSpec[], native: ChatReply, inPrompt: ChatReply): boolean {
  if (!native.usage || !inPrompt.usage) return inPrompt.message.calls.length > 0;
  // Providers render tools up to half as long as JSON does, and that saving must not pass for a loss.
  return inPrompt.usage.input_tokens - native.usage.input_tokens > 0.7 * toolTokens(tools);
}
