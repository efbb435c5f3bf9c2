import type { Measures, Result } from "./report.ts";
import { intervalOf, kappaOf, mean, ratio, sum } from "./statistics.ts";

const STRICT = "strict check";

/** A question that failed counts as wrong, and is left out of the measures of behaviour. */
export function measuresOf(results: Result[]): Measures {
  const ended = results.filter(({ error }) => !error);
  const byModel = ended.filter(({ outcome }) => outcome !== "evidence_only");
  const replied = results.filter(({ refused }) => refused !== null);
  const citations = replied.flatMap((result) => result.citations);
  const strict = results.map((result) => result.strict);
  const checkable = results.filter((result) => result.checkable).map((result) => result.strict);
  // Failed questions need no judge, and alone would make a judge that was down score 0%.
  const marksBy = (mark: (result: Result) => boolean | null): (boolean | null)[] =>
    replied.length > 0 && replied.every((result) => mark(result) === null) ? [] : results.map(mark);
  const decided = marksBy(({ judged }) => judged);
  const recalls = results.map((result) => result.evidence_recall);
  const costs = byModel.flatMap(({ cost }) => cost ?? []);
  const judges = keysIn(results.map(({ verdicts }) => verdicts));
  const hadModel = strict.some((right) => right !== null);
  const among = (answerable: boolean): Result[] =>
    hadModel ? results.filter((result) => result.answerable === answerable) : [];

  return {
    questions: results.length,
    failed: results.length - ended.length,
    reused: results.filter(({ reused }) => reused).length,
    outcomes: Object.fromEntries(
      Array.from(
        Map.groupBy(results, ({ outcome }) => outcome ?? "failed"),
        ([outcome, { length }]) => [outcome, length],
      ),
    ),
    strict_accuracy: mean(strict),
    strict_interval: intervalOf(strict),
    checkable: checkable.length,
    checkable_accuracy: mean(checkable),
    checkable_interval: intervalOf(checkable),
    judged_accuracy: mean(decided),
    judged_interval: intervalOf(decided),
    unjudged: judges.length > 0 ? results.filter(({ judged }) => judged === null).length : 0,
    judges: Object.fromEntries(judges.map((judge) => [judge, mean(marksBy((each) => markOf(each, judge)))])),
    ...agreementOf(replied, judges),
    with_evidence: recalls.filter((recall) => recall !== null).length,
    evidence_recall: mean(recalls),
    evidence_interval: intervalOf(recalls),
    search_recall: Object.fromEntries(
      keysIn(results.map(({ search_recall }) => search_recall)).map((budget) => [
        budget,
        mean(results.map(({ search_recall }) => search_recall[budget] ?? null)),
      ]),
    ),
    citations: citations.length,
    verified_citation_share: mean(citations.map(({ verified }) => verified)),
    wrong_refusal_share: mean(among(true).map(({ refused }) => refused === true)),
    unanswerable: results.filter(({ answerable }) => !answerable).length,
    unanswerable_answered_share: mean(among(false).map(({ refused }) => refused === false)),
    locate_then_read_share: mean(byModel.map((result) => result.locate_then_read)),
    retrieves_per_read: ratio(sum(byModel.map(({ retrieves }) => retrieves)), sum(byModel.map(({ reads }) => reads))),
    mean_calls: mean(byModel.map(({ calls }) => calls)),
    mean_input_tokens: mean(byModel.map(({ usage }) => usage.input_tokens)),
    mean_output_tokens: mean(byModel.map(({ usage }) => usage.output_tokens)),
    mean_seconds: mean(byModel.map(({ seconds }) => seconds)),
    cost: costs.length > 0 ? sum(costs) : null,
  };
}

const keysIn = (records: object[]): string[] => [...new Set(records.flatMap(Object.keys))];

/** The strict check has a say only where it can decide. */
function markOf({ verdicts, strict, checkable }: Result, marker: string): boolean | null {
  if (marker === STRICT) return checkable ? strict : null;
  return verdicts[marker]?.correct ?? null;
}

/** Over the answers that the judges saw. */
function agreementOf(results: Result[], judges: string[]): Pick<Measures, "judge_agreement" | "agreements"> {
  const marks = results.map((result) => judges.map((judge) => markOf(result, judge)));
  const unanimous = marks.filter((each) => !each.includes(null)).map((each) => new Set(each).size === 1);
  const agreements = judges.flatMap((first, at) =>
    [...judges.slice(at + 1), STRICT].map((second): Measures["agreements"][number] => {
      const pairs = results.flatMap((result): [boolean, boolean][] => {
        const [a, b] = [markOf(result, first), markOf(result, second)];
        return a === null || b === null ? [] : [[a, b]];
      });
      return { between: [first, second], share: mean(pairs.map(([a, b]) => a === b)), kappa: kappaOf(pairs) };
    }),
  );
  return { judge_agreement: judges.length > 1 ? mean(unanimous) : null, agreements };
}
