import { isAtRest } from "@deepread/core";
import type { VNode } from "preact";
import { loadGrid, routeUrl } from "../api/server.ts";
import { useLoaded } from "../api/use-loaded.ts";
import { JobHeader, type JobProps, phaseOf } from "../jobs/job-parts.tsx";
import { wholeParam } from "../shell/route.ts";
import { Choices, FailedChoice, offsetOf, onlyOf, Pager, SearchField } from "../ui/lists.tsx";
import { Menu } from "../ui/menu.tsx";
import { Awaiting, Problem } from "../ui/notice.tsx";
import { CapForm } from "./cap-form.tsx";
import { CellPane } from "./cell-pane.tsx";
import { Projection } from "./estimate.tsx";
import { Grid } from "./grid.tsx";
import { Summary } from "./summary.tsx";

/** With 40 questions these are 1,000 answers, each of which the server reads whole. */
const ROWS = 25;

const EXPORTS: [string, Record<string, string>][] = [
  ["Excel, a row for each answer", { format: "xlsx" }],
  ["Excel, as a grid", { format: "xlsx", layout: "grid" }],
  ["CSV, a row for each answer", { format: "csv" }],
  ["CSV, as a grid", { format: "csv", layout: "grid" }],
  ["JSON lines", { format: "jsonl" }],
];

export function BatchJob(props: JobProps<"batch">): VNode {
  const { corpus, params, job } = props;
  const showsSummary = params.get("tab") === "summary";
  const cell = showsSummary ? undefined : wholeParam(params, "cell");
  const tabs = [
    { label: "Answers", params: { tab: undefined }, isChosen: !showsSummary },
    { label: "Summary", params: { tab: "summary" }, isChosen: showsSummary },
  ];
  const choices = <Choices label="Show" choices={tabs} />;
  return (
    <>
      <JobHeader {...props}>
        {job.status === "paused" && <CapForm {...props} />}
        <Menu label="Export">
          {EXPORTS.map(([label, query]) => (
            <a key={label} href={routeUrl(["jobs", job.id, "results"], query)} download>
              {label}
            </a>
          ))}
        </Menu>
      </JobHeader>
      <div class="panes">
        <div class="pane grid-pane">
          {job.result?.estimate && <Projection estimate={job.result.estimate} />}
          {showsSummary ? (
            <>
              <div class="toolbar">{choices}</div>
              <Summary job={job} />
            </>
          ) : (
            <Answers {...props} cell={cell} choices={choices} />
          )}
        </div>
        {cell !== undefined && <CellPane corpus={corpus} params={params} job={job} cell={cell} />}
      </div>
    </>
  );
}

function Answers({ corpus, params, job, cell, choices }: JobProps<"batch"> & { cell?: number; choices: VNode }): VNode {
  const query = { offset: offsetOf(params), limit: ROWS, search: params.get("search") ?? "", only: onlyOf(params) };
  const { value: view, error } = useLoaded(job.id, () => loadGrid(job.id, query), {
    isChanging: ({ rows }) =>
      !isAtRest(job.status) &&
      (query.only !== undefined || rows.some(({ cells }) => cells.some(({ state }) => state === "pending"))),
    refresh: JSON.stringify([phaseOf(job), query]),
  });
  return (
    <>
      <div class="toolbar">
        {choices}
        <SearchField label="Filter the rows" params={params} />
        <FailedChoice params={params} failed={job.progress.failed} />
        <Pager offset={query.offset} size={ROWS} total={view?.total ?? 0} />
      </div>
      {view && <Problem error={error} />}
      {view ? <Grid corpus={corpus} view={view} selected={cell} /> : <Awaiting error={error} />}
    </>
  );
}
