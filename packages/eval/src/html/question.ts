import { formatCoordinate, pageRanges } from "@deepread/core";
import type { Gold } from "../gold.ts";
import type { Result } from "../report.ts";
import { percent, whole } from "../tables.ts";
import { type Step, stepsOf } from "../trace.ts";
import { html, type Markup } from "./markup.ts";

type Mark = "right" | "wrong" | "open";
const SIGNS: Record<Mark, string> = { right: "✓", wrong: "✗", open: "–" };

/** By the judges, else by the strict check where it can tell, else by whether all evidence was found. */
function markOf({ judged, strict, checkable, refused, evidence_recall, error }: Result): Mark {
  if (error) return "wrong";
  if (judged !== null) return judged ? "right" : "wrong";
  if (strict !== null) return strict ? "right" : checkable || refused !== false ? "wrong" : "open";
  return evidence_recall === null ? "open" : evidence_recall === 1 ? "right" : "wrong";
}

const sign = (mark: Mark, title: string): Markup =>
  html`<span class="mark ${mark}" title="${title}">${SIGNS[mark]}</span>`;

export function questionBlock(gold: Gold, results: [method: string, result: Result][]): Markup {
  const { id, asked, answer, kind, evidence } = gold;
  const marks = results.map(([, result]) => markOf(result));
  const classes = [marks.includes("wrong") && " missed", new Set(marks).size > 1 && " split"];
  return html`<details class="question${classes}">
    <summary><span class="marks">${results.map(([method, result]) => sign(markOf(result), method))}</span>
      <span dir="auto">${asked.question}</span></summary>
    <div class="body">
      <p class="muted">${[id, ...(asked.docs ?? []), kind].filter(Boolean).join(" · ")}</p>
      <p class="text" dir="auto"><b>Gold:</b> ${answer}</p>
      ${evidence.map(({ page, text }) => {
        const title = `Labelled evidence${page ? ` on page ${page}` : ""}`;
        return text ? html`<details><summary>${title}</summary><pre>${text}</pre></details>` : html`<p>${title}</p>`;
      })}
      ${results.map(([method, result]) => resultBlock(method, result))}
    </div></details>`;
}

function resultBlock(method: string, result: Result): Markup {
  const { outcome, answer, value, error, strict, evidence_recall, usage, citations, verdicts, warnings = [] } = result;
  const facts = [
    outcome ?? "failed",
    strict !== null && `strict check ${strict ? "passed" : "not passed"}`,
    evidence_recall !== null && `evidence ${percent(evidence_recall)}`,
    usage.rounds > 0 && `${whole(usage.input_tokens + usage.output_tokens)} tokens`,
  ];
  const steps = stepsOf(result.trace);
  return html`<section class="result">
    <h3>${sign(markOf(result), method)} ${method} <span class="muted">${facts.filter(Boolean).join(" · ")}</span></h3>
    ${outcome === "evidence_only" ? html`<pre>${answer}</pre>` : html`<p class="text" dir="auto">${error?.message ?? answer}</p>`}
    ${value !== null && html`<p><b>Value:</b> <code>${JSON.stringify(value)}</code></p>`}
    <ul class="muted">
      ${citations.map((cited) => {
        const place = `${formatCoordinate(cited)} ${cited.doc_name}${cited.pages.length ? `, page ${pageRanges(cited.pages)}` : ""}`;
        return html`<li>${cited.verified ? "Verified" : "Not verified"}: ${place}</li>`;
      })}
      ${warnings.map((warning) => html`<li>${warning}</li>`)}
      ${Object.entries(verdicts).map(
        ([judge, { correct, reason }]) =>
          html`<li>${judge}: ${correct === null ? "failed" : correct ? "correct" : "incorrect"}. ${reason}</li>`,
      )}
    </ul>
    ${steps.length > 0 && html`<details><summary>Trace</summary><ol class="trace">${steps.map(stepItem)}</ol></details>`}
  </section>`;
}

function stepItem(step: Step): Markup {
  if (step.type === "notice") return html`<li><b>Notice</b> ${step.message}</li>`;
  if (step.type === "model") {
    const size = `${whole(step.input_tokens)} tokens in, ${whole(step.output_tokens)} out`;
    return html`<li><b>Model</b> <span class="muted">${size}</span>${step.text && html`<p class="text" dir="auto">${step.text}</p>`}</li>`;
  }
  const call = html`<b>${step.name}</b> <code>${JSON.stringify(step.args)}</code> ${step.status !== "done" && step.status}`;
  return html`<li>${step.output ? html`<details><summary>${call}</summary><pre>${step.output}</pre></details>` : call}</li>`;
}
