import type { VNode } from "preact";
import { DocumentPicker } from "../documents/document-picker.tsx";
import { RecentJobs } from "../jobs/recent-jobs.tsx";
import { linkHere, replaceWith } from "../shell/route.ts";
import type { ViewProps } from "../shell/view-props.ts";
import { Heading } from "../ui/heading.tsx";
import { QuestionForm } from "./question-form.tsx";

export function AskView({ corpus, params }: ViewProps): VNode {
  const docs = params.get("doc")?.split(" ") ?? [];
  return (
    <div class="page slim">
      <Heading>Ask</Heading>
      <QuestionForm corpus={corpus} label="Your question" scope={docs.length ? { docs } : {}} takesFocus>
        <DocumentPicker
          corpus={corpus}
          chosen={docs}
          onChange={(ids) => replaceWith(linkHere({ doc: ids.join(" ") }))}
        />
      </QuestionForm>
      <RecentJobs corpus={corpus} kind="question" title="Recent questions" />
    </div>
  );
}
