import type { BatchQuestion, BatchRequest } from "@deepread/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { client } from "../api/server.ts";
import { useAction } from "../api/use-action.ts";
import { DocumentPicker } from "../documents/document-picker.tsx";
import { RecentJobs } from "../jobs/recent-jobs.tsx";
import { goTo, linkTo } from "../shell/route.ts";
import type { ViewProps } from "../shell/view-props.ts";
import { Heading } from "../ui/heading.tsx";
import { Problem } from "../ui/notice.tsx";
import { RunningEstimate } from "./estimate.tsx";
import { QuestionsField } from "./questions-field.tsx";

export function BatchForm({ corpus }: ViewProps): VNode {
  const [questions, setQuestions] = useState<BatchQuestion[]>([]);
  const [docs, setDocs] = useState<string[]>([]);
  const [eachDocument, setEachDocument] = useState(true);
  const [cap, setCap] = useState("");
  const [estimate, setEstimate] = useState<{ jobId: string; of: string }>();
  const { isBusy, error, run } = useAction();

  const work: BatchRequest = { questions, each_document: eachDocument, ...(docs.length > 0 && { docs }) };
  function submitted(event: SubmitEvent): void {
    event.preventDefault();
    const isEstimate = event.submitter?.dataset.estimate !== undefined;
    run(async () => {
      const { id } = await client.batch(corpus, {
        ...work,
        max_tokens: Number(cap) || undefined,
        estimate: isEstimate,
      });
      if (isEstimate) setEstimate({ jobId: id, of: JSON.stringify(work) });
      else goTo(linkTo(corpus, "jobs", id));
    });
  }

  return (
    <div class="page slim">
      <Heading>Start a batch</Heading>
      <form class="batch-form" onSubmit={submitted}>
        <QuestionsField onChange={setQuestions} />
        <fieldset>
          <legend>Documents</legend>
          <DocumentPicker corpus={corpus} chosen={docs} onChange={setDocs} />
          <label class="row">
            <input type="checkbox" checked={eachDocument} onChange={() => setEachDocument(!eachDocument)} />
            Put every question to each document separately
          </label>
        </fieldset>
        <label class="field">
          Pause after this many tokens
          <input
            type="number"
            min={1}
            placeholder="No cap"
            value={cap}
            onInput={({ currentTarget }) => setCap(currentTarget.value)}
          />
        </label>
        {/* Enter in a field presses the first button, so that is the one that spends little. */}
        <div class="row">
          <button type="submit" data-estimate aria-disabled={isBusy}>
            Estimate from a sample
          </button>
          <button type="submit" class="primary" aria-disabled={isBusy}>
            Start the batch
          </button>
        </div>
        <Problem error={error} />
        {estimate?.of === JSON.stringify(work) && <RunningEstimate corpus={corpus} jobId={estimate.jobId} />}
      </form>
      <RecentJobs corpus={corpus} kind="batch" title="Recent batches" />
    </div>
  );
}
