import { overlapX, type TextRun } from "@deepread/core";
import { neighbours } from "../collections.ts";
import { MARK_SIZE } from "../layout/marks.ts";

// All in ems.
/** Takes in most raised and lowered marks, but not a cell centred between two lines. */
const LINE_TOLERANCE = 0.42;
/** Some filings give footnote marks a narrow column of their own. */
const FARTHEST_MARK = 1.6;

const MARK = /^(?:[\d,/*†‡ ]{1,7}|(?:\(\w{1,2}\),? ?){1,12}|[a-z](?:, ?[a-z])*)$/;

export const middleOf = (run: TextRun): number => run.baseline - 0.3 * run.size;

/** Whether `run` is a footnote's mark, small and raised, on the end of `host`. */
export function isMarkOn(host: TextRun, run: TextRun): boolean {
  const rise = (host.baseline - run.baseline) / host.size;
  return (
    run.size < MARK_SIZE * host.size &&
    rise > -0.05 &&
    rise < 0.75 &&
    run.x0 > host.x0 &&
    overlapX(host, run) > -FARTHEST_MARK * host.size &&
    MARK.test(run.text)
  );
}

/** Runs in the order drawn, as lines: top to bottom, each left to right. */
export function groupIntoLines(runs: TextRun[]): TextRun[][] {
  const hosts = new Map(neighbours(runs).flatMap(([host, run]) => (isMarkOn(host, run) ? [[run, host] as const] : [])));
  const placed = runs
    .map((run) => ({ run, body: hosts.get(run) ?? run }))
    .sort((a, b) => middleOf(a.body) - middleOf(b.body));
  const lines: TextRun[][] = [];
  let anchor: TextRun | undefined;
  for (const { run, body } of placed) {
    const em = anchor ? Math.min(Math.max(body.size, anchor.size), 1.6 * Math.min(body.size, anchor.size)) : 0;
    if (anchor && middleOf(body) - middleOf(anchor) <= LINE_TOLERANCE * em) {
      lines.at(-1)?.push(run);
      if (body.size > 1.1 * anchor.size) anchor = body;
    } else {
      lines.push([run]);
      anchor = body;
    }
  }
  return lines.map((line) => line.sort((a, b) => a.x0 - b.x0));
}
