import { type IngestStage, ingestStageSchema } from "@deepread/core";
import type { VNode } from "preact";

const LABELS: Record<IngestStage, string> = { queued: "Queued", parsing: "Parsing", ocr: "OCR", indexing: "Indexing" };

/** How far a file has come. */
export function Stages({ stage }: { stage: IngestStage }): VNode {
  const { options } = ingestStageSchema;
  return (
    <span class="stages" data-stage={stage}>
      <span aria-hidden="true">
        {options.map((each, at) => (
          <i key={each} data-reached={at <= options.indexOf(stage)} data-current={each === stage} />
        ))}
      </span>
      {LABELS[stage]}
    </span>
  );
}
