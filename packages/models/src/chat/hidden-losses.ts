/** What a server loses without a word shows only in its count of the prompt's tokens. */

import type { ChatReply, ToolSpec } from "./chat.ts";
import { toolTokens } from "./prompt-size.ts";

/** No tokenizer makes fewer than this share of our estimate; the best, on Chinese, come to 0.55. */
const FEWEST_TOKENS_SHARE = 0.5;
/** A prompt that was cut to the window is counted as the window, give or take a few marks. */
const WINDOW_SLACK_TOKENS = 8;
/** A count that merely happens to be round is close to our estimate. */
const ROUND_COUNT_SHARE = 0.8;
const SMALLEST_WINDOW_TOKENS = 1024;
/** Less growth than this is lost among the marks of a template and the reasoning that it drops. */
const TELLING_GROWTH_TOKENS = 1000;

/** `growth` is since the request before, by our estimate and by the server's count. */
export function wasTruncated(
  estimated: number,
  counted: number,
  growth?: { estimated: number; counted: number },
): boolean {
  if (estimated < SMALLEST_WINDOW_TOKENS) return false;
  const window = Math.max(SMALLEST_WINDOW_TOKENS, 2 ** Math.round(Math.log2(counted)));
  const isRound = Math.abs(counted - window) <= WINDOW_SLACK_TOKENS;
  // Ollama drops whole messages, which leaves a count that is not round, and that has stopped growing.
  const hasStopped =
    growth && growth.estimated >= TELLING_GROWTH_TOKENS && growth.counted < growth.estimated * FEWEST_TOKENS_SHARE;
  return counted < estimated * (isRound || hasStopped ? ROUND_COUNT_SHARE : FEWEST_TOKENS_SHARE);
}

/** From the replies to one request, sent with its tools in their field and then in the prompt. */
export function toolsWereDropped(tools: ToolSpec[], native: ChatReply, inPrompt: ChatReply): boolean {
  if (!native.usage || !inPrompt.usage) return inPrompt.message.calls.length > 0;
  // Providers render tools up to half as long as JSON does, and that saving must not pass for a loss.
  return inPrompt.usage.input_tokens - native.usage.input_tokens > 0.7 * toolTokens(tools);
}
