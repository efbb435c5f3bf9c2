import { expect, test } from "vitest";
import { withStep } from "./live-steps.ts";

const model = (round: number) => ({ type: "model", round });
const search = (round: number, query: string) => ({ type: "tool", round, name: "retrieve", args: { query } });
const first = [model(1), search(1, "rent"), search(1, "pets")];

test("tools that are run again after a retry are shown once, but a later round may repeat them", () => {
  const later = [model(2), search(2, "rent")];
  expect([...first.slice(1), ...later].reduce(withStep, first)).toEqual([...first, ...later]);
});

test("a round that is begun again replaces the earlier attempt", () => {
  const again = [model(1), search(1, "deposit")];
  expect(again.reduce(withStep, first)).toEqual(again);
});
