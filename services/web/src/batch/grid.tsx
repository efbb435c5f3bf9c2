import { isAtRest, type Job } from "@deepread/core";
import type { GridCell, GridView } from "@deepread/core/console-views";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { OUTCOMES } from "../answer/outcomes.ts";
import { loadGrid } from "../api/server.ts";
import { useLoaded } from "../api/use-loaded.ts";
import { phaseOf } from "../jobs/job-parts.tsx";
import { goTo, linkHere, linkTo, replaceWith } from "../shell/route.ts";
import { dotted, valueLabel } from "../ui/format.ts";
import { onlyOf } from "../ui/lists.tsx";
import { Awaiting, Problem } from "../ui/notice.tsx";
import { type GridPlace, type GridRowView, ScrollingGrid } from "../ui/scrolling-grid.tsx";

/** Rows are loaded in steps of so many. With 40 questions a step is 1,000 answers, each of which the server reads whole. */
const ROWS_PER_STEP = 25;
const MOST_ROWS = 200;

interface Props {
  corpus: string;
  params: URLSearchParams;
  job: Job;
  selected: number | undefined;
}

/** Documents by questions. The rows in view are loaded as the user scrolls to them. */
export function Grid({ corpus, params, job, selected }: Props): VNode {
  const [range, setRange] = useState({ offset: 0, limit: ROWS_PER_STEP });
  /** A cell to open, whose row may not have come yet. */
  const [wanted, setWanted] = useState<GridPlace & { isFollowing: boolean }>();
  const query = { ...range, search: params.get("search") ?? "", only: onlyOf(params) };
  const { value: view, error } = useLoaded(job.id, async () => ({ ...(await loadGrid(job.id, query)), ...range }), {
    isChanging: ({ rows }) =>
      !isAtRest(job.status) &&
      (query.only !== undefined || rows.some(({ cells }) => cells.some(({ state }) => state === "pending"))),
    refresh: JSON.stringify([phaseOf(job), query]),
  });
  const loadedRow = (row: number): GridView["rows"][number] | undefined => view?.rows[row - view.offset];

  useEffect(() => {
    const row = wanted && loadedRow(wanted.row);
    if (!row) return;
    // An effect runs late, so a quick second key may have asked for another cell by now.
    setWanted((latest) => (latest === wanted ? undefined : latest));
    // A question that names its documents leaves gaps in the other rows.
    const cell = row.cells.find(({ column }) => column === wanted.column)?.cell;
    if (cell !== undefined) (wanted.isFollowing ? replaceWith : goTo)(linkHere({ cell, show: undefined }));
  }, [wanted, view]);

  if (!view) return <Awaiting error={error} />;
  if (view.total === 0) return <p class="empty">No row matches.</p>;
  const { columns } = view;
  const heads = columns.length ? columns : [{ id: "", question: "Answer", unit: null }];
  const [opened] = view.rows.flatMap(({ cells }, at) =>
    cells.flatMap(({ cell, column }) => (cell === selected ? { row: view.offset + at, column } : [])),
  );

  function rowAt(at: number): GridRowView | undefined {
    const row = loadedRow(at);
    return (
      row && {
        header: <RowHeader corpus={corpus} row={row} />,
        cells: heads.map((_, column) => {
          const cell = row.cells.find((candidate) => candidate.column === column);
          const state = cell && isFlagged(cell) ? "needs_review" : cell?.state;
          return cell && { content: <CellContent cell={cell} />, state, title: cell.checks.join("\n") || undefined };
        }),
      }
    );
  }
  function drawn(from: number, to: number): void {
    const offset = from - (from % ROWS_PER_STEP);
    const steps = Math.max(1, Math.ceil((to - offset) / ROWS_PER_STEP));
    setRange({ offset, limit: Math.min(MOST_ROWS, steps * ROWS_PER_STEP) });
  }
  const head = (
    <>
      <th scope="col">{columns.length ? "Document" : "Question"}</th>
      {heads.map(({ id, question, unit }, column) => (
        <th key={column} scope="col" title={question}>
          <span class="clamped" dir="auto">
            {question}
          </span>
          <small>{dotted(id, unit)}</small>
        </th>
      ))}
    </>
  );
  return (
    <>
      <Problem error={error} />
      <ScrollingGrid
        label="Answers"
        head={head}
        rowCount={view.total}
        columnCount={heads.length}
        rowAt={rowAt}
        opened={opened}
        isFollowed={selected !== undefined}
        onOpen={(place, isFollowing) => setWanted({ ...place, isFollowing })}
        onRows={drawn}
      />
    </>
  );
}

function RowHeader({
  corpus,
  row: { doc_id, doc_name, question },
}: {
  corpus: string;
  row: GridView["rows"][number];
}): VNode {
  const name = doc_id ? (
    <a href={linkTo(corpus, "documents", doc_id)} tabIndex={-1}>
      {doc_name}
    </a>
  ) : (
    doc_name
  );
  return (
    <span class="clamped" title={dotted(question, doc_name)}>
      {question} {name ?? (question === null && <small>Questions that could not be put</small>)}
    </span>
  );
}

const isFlagged = ({ state, checks }: GridCell): boolean =>
  checks.length > 0 && (state === "answered" || state === "not_found");

/** Anything but a verified answer says what it is, in words as well as in colour. */
function CellContent({ cell }: { cell: GridCell }): VNode {
  const { state, value, text } = cell;
  if (state === "pending") return <span class="waiting-cell">Waiting</span>;
  const { label, tone } = state === "failed" ? { label: "Failed", tone: "bad" } : OUTCOMES[state];
  const shown = value !== null ? valueLabel(value) : state === "not_found" || state === "unreadable" ? "" : text;
  return (
    <span class={`clamped ${typeof value === "number" ? "number" : ""}`} dir="auto">
      {isFlagged(cell) && <b class="warn-text">Needs review </b>}
      {state !== "answered" && (
        <b class={`${tone}-text`}>
          {label}
          {state === "not_found" && shown ? ": " : " "}
        </b>
      )}
      {shown}
    </span>
  );
}
