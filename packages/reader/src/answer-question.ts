import { type Answer, DeepreadError, type Question } from "@deepread/core";
import { answerOf, concludeWithoutModel } from "./loop/conclude.ts";
import { converse } from "./loop/converse.ts";
import type { AnswerOptions, Inquiry } from "./loop/inquiry.ts";
import { settingsFor, traceWholeDocuments } from "./loop/reading.ts";
import { stateFrom } from "./loop/state.ts";
import { answerInOnePass } from "./one-pass/one-pass.ts";
import { surveyScope } from "./prompt/opening.ts";
import { unreadyLine } from "./show/document-line.ts";
import { checkQuestion } from "./verify/value.ts";

export type { AnswerOptions };

/** Raise it when prompts, tools or checks change so that an earlier answer should not be reused. */
export const READER_VERSION = 2;

/** Passing faults are thrown. Called again with the same checkpoint, it pays for no reply twice. */
export async function answerQuestion(question: Question, options: AnswerOptions): Promise<Answer> {
  checkQuestion(question);
  const { corpus, chat, checkpoint } = options;
  const state = stateFrom(chat && (await checkpoint?.load()));
  const startedAt = performance.now() - state.elapsed_ms;
  const library = await options.openLibrary({ corpus, docs: question.docs, where: question.where, pins: state.pins });
  const survey = await surveyScope(library);
  const settings = settingsFor(options.settings, question.reading);
  const inquiry: Inquiry = { ...options, settings, question, library, survey, state, startedAt, images: new Map() };
  if (survey.total === 0) return withoutDocuments(inquiry);
  if (question.reading?.chunks) return answerInOnePass(inquiry, question.reading.chunks);
  if (!chat) return concludeWithoutModel(inquiry);
  const answer = await converse({ ...inquiry, chat });
  traceWholeDocuments(inquiry);
  return answer;
}

function withoutDocuments(inquiry: Inquiry): Answer {
  const { corpus, question, survey } = inquiry;
  const { documents, total } = survey.unready;
  if (total === 0) {
    const isNarrowed = question.docs !== undefined || question.where !== undefined;
    const fault = isNarrowed
      ? "no document that the question's `docs` and `where` select"
      : "no documents; ingest some first";
    throw new DeepreadError("not_found", `The corpus "${corpus}" has ${fault}.`);
  }
  if (documents.some(({ pending }) => !pending?.error))
    throw new DeepreadError("not_ready", unreadyLine(survey.unready));
  const causes = documents.map(({ name, pending }) => `${name}: ${pending?.error?.message}`);
  return answerOf(inquiry, { outcome: "unreadable", answer: ["Nothing could be read.", ...causes].join("\n") });
}
