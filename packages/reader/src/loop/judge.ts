import { type CheckedCitation, checkCitations } from "../verify/citations.ts";
import { parseReply, type Reply } from "../verify/reply.ts";
import { type ValueReading, valueRuleOf } from "../verify/value.ts";
import type { Inquiry } from "./inquiry.ts";
import { placeKey, type Turn } from "./state.ts";

/** What code finds of a plain-text reply. */
export interface Verdict {
  reply: Reply;
  cutOff: boolean;
  checked: CheckedCitation[];
  /** Undefined when no type was asked for. */
  value: ValueReading | undefined;
}

export async function judge({ question, library, state, earlier = [] }: Inquiry, turn: Turn): Promise<Verdict> {
  const wanted = valueRuleOf(question);
  const reply = parseReply(turn.reply.text, { withValue: wanted !== undefined });
  const seen = new Set(state.seen);
  const citedBefore = earlier.flatMap(({ answer }) => answer.citations).filter(({ verified }) => verified);
  const checked = await checkCitations(reply.cited, library, (place) => {
    const key = placeKey(place);
    const isFromEarlier = citedBefore.some((before) => placeKey(before) === key && before.revision === place.revision);
    return seen.has(key) || seen.has(place.doc_id) || isFromEarlier;
  });
  const rule = reply.notFound ? undefined : wanted;
  const value =
    rule &&
    (reply.value === undefined ? { problem: `it is missing, and must be ${rule.wanted}` } : rule.read(reply.value));
  return { reply, cutOff: turn.cut_off, checked, value };
}
