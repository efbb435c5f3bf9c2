import { isAtRest } from "@deepread/core";
import type { VNode } from "preact";
import { AnswerCard } from "../answer/answer-card.tsx";
import { Evidence } from "../answer/evidence.tsx";
import { selectionOf, stepsOf } from "../answer/selection.ts";
import { Steps } from "../answer/steps.tsx";
import { loadQuestion } from "../api/server.ts";
import { useLoaded } from "../api/use-loaded.ts";
import { JobControls, type JobProps, JobReasons, JobStatus } from "../jobs/job-parts.tsx";
import { linkTo } from "../shell/route.ts";
import { counted, dotted, moment } from "../ui/format.ts";
import { Heading } from "../ui/heading.tsx";
import { QuestionForm } from "./question-form.tsx";
import { useLiveTrace } from "./use-live-trace.ts";

export function QuestionJob(props: JobProps<"question">): VNode {
  const { corpus, params, job, onChange } = props;
  const { value: asked } = useLoaded(job.id, () => loadQuestion(job.id));
  const isRunning = !isAtRest(job.status);
  const liveTrace = useLiveTrace(job.id, isRunning, onChange);
  const answer = job.result ?? undefined;
  const steps = stepsOf(answer?.trace ?? liveTrace);
  const selection = selectionOf(params, steps, answer);

  return (
    <div class="panes">
      <div class="pane conversation">
        <header>
          {asked?.follows && <a href={linkTo(corpus, "jobs", asked.follows)}>‹ The question before</a>}
          <Heading>{asked?.question ?? job.label}</Heading>
          <small>
            {dotted(
              asked && (asked.docs.length ? `Of ${counted(asked.docs.length, "document")}` : `Of ${corpus}`),
              moment(job.created_at),
            )}
          </small>
        </header>
        {!answer && (
          <div class="row">
            <JobStatus job={job} />
            <JobControls {...props} />
          </div>
        )}
        <JobReasons job={job} />
        {answer && <AnswerCard answer={answer} selected={selection?.id} />}
        {(steps.length > 0 || isRunning) && <h2>{isRunning ? "Reading" : "How it read"}</h2>}
        <Steps
          corpus={corpus}
          steps={steps}
          citations={answer?.citations ?? []}
          selected={selection?.id}
          isLive={isRunning}
        />
        {job.status === "completed" && (
          <QuestionForm corpus={corpus} label="Ask a follow-up" scope={{ follows: job.id }} />
        )}
      </div>
      {selection ? (
        <Evidence corpus={corpus} params={params} selection={selection} />
      ) : (
        <p class="pane awaiting desk">
          {isRunning ? "Pages appear here as they are read." : "There is no page to show."}
        </p>
      )}
    </div>
  );
}
