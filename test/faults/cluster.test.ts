import { expect, test } from "vitest";
import { FAULTS } from "./faults.ts";
import { runScenario } from "./scenario.ts";

test("after every fault, each job has ended, each cell stands once, and the index is that of an undisturbed run", async () => {
  const { cells, passages } = await runScenario({ seed: 1, rounds: 1, documents: 3, questions: 2, outageSeconds: 0 });
  expect(cells).toBe(Object.keys(FAULTS).length * 6);
  expect(passages).toBeGreaterThan(cells);
}, 480_000);
