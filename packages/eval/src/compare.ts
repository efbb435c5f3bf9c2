import { DeepreadError } from "@deepread/core";
import type { Comparison, Report, Result } from "./report.ts";
import { mean, signTest } from "./statistics.ts";

type Side = { name: string; results: Result[] };

/** Each measure, with the mark of one question that it is the mean of. */
const MARKS = [
  ["judged_accuracy", "judged"],
  ["strict_accuracy", "strict"],
  ["evidence_recall", "evidence_recall"],
] as const;

function compare(before: Side, after: Side): Comparison[] {
  const earlier = new Map(before.results.map((result) => [result.id, result]));
  return MARKS.flatMap(([measure, mark]) => {
    const changes = after.results.flatMap((result) => {
      const other = earlier.get(result.id);
      const [from, to] = [other?.[mark] ?? null, result[mark]];
      // One search's recall and a whole conversation's are not the same measure.
      if (from === null || to === null || (other?.strict === null) !== (result.strict === null)) return [];
      return { id: result.id, change: Number(to) - Number(from) };
    });
    const difference = mean(changes.map(({ change }) => change));
    if (difference === null) return [];
    const gained = changes.filter(({ change }) => change > 0).map(({ id }) => id);
    const lost = changes.filter(({ change }) => change < 0).map(({ id }) => id);
    const p_value = signTest(gained.length, lost.length);
    return {
      before: before.name,
      after: after.name,
      measure,
      questions: changes.length,
      difference,
      p_value,
      gained,
      lost,
    };
  });
}

/** The first method against each of the others. */
export function compareMethods(results: Report["results"]): Comparison[] {
  const [first, ...others] = Object.entries(results).map(([name, results]) => ({ name, results }));
  return first ? others.flatMap((other) => compare(other, first)) : [];
}

/** Each method that both runs have, or the one method of each, on the questions that have the same id and wording. */
export function compareRuns(before: Report, after: Report): Comparison[] {
  const wording = new Map(before.gold.map(({ id, asked }) => [id, asked.question]));
  const shared = new Set(after.gold.filter(({ id, asked }) => wording.get(id) === asked.question).map(({ id }) => id));
  const [earlier, later] = [Object.entries(before.results), Object.entries(after.results)];
  const isOneEach = earlier.length === 1 && later.length === 1;
  const comparisons = later.flatMap(([method, results]) =>
    earlier
      .filter(([name]) => name === method || isOneEach)
      .flatMap(([name, old]) =>
        compare(
          { name: `${name} before`, results: old.filter(({ id }) => shared.has(id)) },
          { name: `${method} after`, results },
        ),
      ),
  );
  if (comparisons.length > 0) return comparisons;
  throw new DeepreadError("invalid_request", "The two runs have no question, method and measure in common.");
}
