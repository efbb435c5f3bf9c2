import type { Answer } from "@deepread/core";
import { NOTICES } from "../prompt/instructions.ts";
import { clip } from "../show/text.ts";
import { askModel } from "./ask-model.ts";
import { conclude, concludeWithoutReply } from "./conclude.ts";
import { hasLooked } from "./coverage.ts";
import { type ModelInquiry, record } from "./inquiry.ts";
import { judge, type Verdict } from "./judge.ts";
import { runCalls } from "./run-calls.ts";
import { LEAST_READ_TOKENS, sizesOf } from "./sizes.ts";
import { isOpen, type Turn } from "./state.ts";

/** Rounds of nothing but repeated calls: the first gets a notice, the second ends the search. */
const MOST_STALLS = 2;
/** In the conversation, and then with the evidence alone. */
const MOST_LAST_TRIES = 2;
/** Of a request, for all the results of one round. */
const ROUND_SHARE = 0.5;
const QUERY_CHARACTERS = 500;
const MOST_FAULTS_TOLD = 5;
/** Weak models go on in the tool's voice. Copied or made up, that is no answer, though its quotations may be real. */
const IMITATED_RESULT = /^\s*<tool_response>|<\/tool_response>\s*$/;

/** How often the model is asked to mend each kind of fault. */
const CORRECTIONS = { silence: 1, grounding: 1, value: 2 } as const;

/** Model and tools take turns until there is an answer. Each pass begins from the state alone, so a resumed one is like any other. */
export async function converse(inquiry: ModelInquiry): Promise<Answer> {
  const { state } = inquiry;
  do {
    const turn = state.turns.at(-1);
    const verdict = turn && isOpen(turn) ? await respond(inquiry, turn) : undefined;
    if (verdict) return conclude(inquiry, verdict);
  } while (state.last_tries < MOST_LAST_TRIES && (await askModel(inquiry)));

  const draft = state.turns.findLast(isWrittenAnswer);
  return draft ? conclude(inquiry, await judge(inquiry, draft)) : concludeWithoutReply(inquiry);
}

const isWrittenAnswer = ({ reply: { text, calls } }: Turn): boolean =>
  calls.length === 0 && text !== "" && !IMITATED_RESULT.test(text);

/** Closes the turn, unless it is the answer. */
async function respond(inquiry: ModelInquiry, turn: Turn): Promise<Verdict | undefined> {
  const { state } = inquiry;
  const { text, calls } = turn.reply;
  if (state.ending && !isWrittenAnswer(turn)) {
    state.turns.pop();
    state.last_tries++;
  } else if (calls.length > 0) await useTools(inquiry, turn);
  else if (!isWrittenAnswer(turn)) {
    const notice = text ? NOTICES.imitated : turn.cut_off ? NOTICES.cutOff : NOTICES.empty;
    if (!correct(inquiry, turn, "silence", notice)) state.ending = "stalled";
    turn.notice = notice;
  } else {
    const verdict = await judge(inquiry, turn);
    if (state.ending) return verdict;
    if (asksAgain(inquiry, turn, verdict)) return undefined;
    const canSearch = inquiry.settings.DEEPREAD_TOOLS.includes("retrieve");
    if (!verdict.reply.notFound || hasLooked(inquiry) || !canSearch) return verdict;
    await searchInItsPlace(inquiry, turn);
  }
  return undefined;
}

async function useTools(inquiry: ModelInquiry, turn: Turn): Promise<void> {
  const { state, settings } = inquiry;
  const { read, request } = sizesOf(inquiry);
  const share = Math.floor((request * ROUND_SHARE) / turn.reply.calls.length);
  await runCalls(inquiry, turn, Math.min(read, Math.max(share, LEAST_READ_TOKENS)));
  const rounds = state.turns.filter(({ results }) => results.length > 0);
  const stalls = rounds.filter(({ results }) => results.every(({ status }) => status === "repeated"));
  if (rounds.length >= settings.DEEPREAD_QUESTION_ROUNDS) state.ending = "rounds";
  else if (stalls.length >= MOST_STALLS) state.ending = "stalled";
}

/** A model that never looked cannot know that there is no answer, so it gets the best passages to judge by. */
async function searchInItsPlace(inquiry: ModelInquiry, turn: Turn): Promise<void> {
  const { state, question } = inquiry;
  const query = clip(question.question, QUERY_CHARACTERS);
  turn.reply.calls = [{ id: "search", name: "retrieve", arguments: JSON.stringify({ query }), extra: {} }];
  await runCalls(inquiry, turn, sizesOf(inquiry).read, false);
  state.ending = "idle";
  // The evidence goes in one message, since a call that the model never made has no signature.
  state.last_tries = 1;
}

function asksAgain(inquiry: ModelInquiry, turn: Turn, { reply, checked, value }: Verdict): boolean {
  if (turn.cut_off) return correct(inquiry, turn, "silence", NOTICES.cutOff);
  const isGrounded = checked.some(({ citation }) => citation.verified);
  if (!isGrounded && !hasLooked(inquiry)) return correct(inquiry, turn, "grounding", NOTICES.unread);
  if (reply.notFound) return false;

  const faults = checked.flatMap(({ fault }) => fault ?? []).slice(0, MOST_FAULTS_TOLD);
  const ungrounded = `${faults.length > 0 ? `${faults.join("; ")}.` : "Your answer cites nothing."} ${NOTICES.cite}`;
  const invalid =
    value && "problem" in value ? `The VALUE is not valid: ${value.problem}. ${NOTICES.value}` : undefined;
  if (!isGrounded && correct(inquiry, turn, "grounding", [ungrounded, invalid].filter(Boolean).join("\n"))) return true;
  return invalid !== undefined && correct(inquiry, turn, "value", invalid);
}

function correct(inquiry: ModelInquiry, turn: Turn, kind: keyof typeof CORRECTIONS, notice: string): boolean {
  const { corrections } = inquiry.state;
  if (corrections.filter((made) => made === kind).length >= CORRECTIONS[kind]) return false;
  corrections.push(kind);
  turn.notice = notice;
  record(inquiry, "notice", { message: notice });
  return true;
}
