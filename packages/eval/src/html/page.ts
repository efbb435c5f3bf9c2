import type { Report, Result } from "../report.ts";
import { comparisonsTable, footnoteOf, isRetrievalAlone, measuresTable, whole } from "../tables.ts";
import { html, type Markup } from "./markup.ts";
import { plotsOf } from "./plots.ts";
import { questionBlock } from "./question.ts";
import { STYLE } from "./style.ts";

function table([header = [], ...rows]: string[][]): Markup {
  return html`<div class="card"><table>
    <thead><tr>${header.map((cell) => html`<th scope="col">${cell}</th>`)}</tr></thead>
    <tbody>${rows.map(([label, ...cells]) => html`<tr><th scope="row">${label}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table></div>`;
}

/** One file that runs no script and loads nothing. It comes in parts, since traces can outgrow a string. */
export function* reportPage(report: Report): Generator<string> {
  const { name, model, corpus, created_at, gold, results, comparisons, problems } = report;
  const about = [
    `${whole(gold.length)} questions`,
    model,
    `corpus ${corpus}`,
    `${created_at.slice(0, 16).replace("T", " ")} UTC`,
  ];
  const legend = isRetrievalAlone(report)
    ? "✓ all evidence found, – none labelled"
    : "✓ right by the judges, or else by the strict check; – only a judge can tell";
  yield html`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Evaluation of ${name}</title><style>${STYLE}</style></head><body><main>
    <h1>Evaluation of ${name}</h1>
    <p class="muted">${about.filter(Boolean).join(" · ")}</p>
    <div class="plots">${plotsOf(report)}</div>
    ${problems.length > 0 && html`<h2>Problems</h2><ul>${problems.map((problem) => html`<li>${problem}</li>`)}</ul>`}
    <h2>Measures</h2>${table(measuresTable(report))}
    <p class="muted">${footnoteOf(report)}</p>
    ${
      comparisons.length > 0 &&
      html`<h2>Comparisons</h2>${table(comparisonsTable(comparisons))}
      <p class="muted">p is the chance of so uneven a split between better and worse if the methods were equally good.</p>`
    }
    <h2>Questions</h2>
    <div class="filter">
      <label><input type="radio" name="show" checked> All</label>
      <label><input type="radio" name="show" id="missed"> Missed by some method</label>
      <label><input type="radio" name="show" id="split"> Methods differ</label>
      <p class="muted">Marks, in order: ${Object.keys(results).join(", ")}. ${legend}.</p>
    </div><div class="card">`.source;
  for (const [position, question] of gold.entries()) {
    const own = Object.entries(results).flatMap(([method, all]): [string, Result][] =>
      all[position] ? [[method, all[position]]] : [],
    );
    yield questionBlock(question, own).source;
  }
  yield "</div></main></body></html>\n";
}
