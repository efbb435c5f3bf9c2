import fc from "fast-check";
import { expect, it } from "vitest";
import { filtersOf, ruleOut } from "./gram-filter.ts";

const loaderOf = (grams: number[]) => {
  const filters = filtersOf(grams);
  return async (builds: string[], numbers: number[]) =>
    builds.flatMap((build) => numbers.map((number) => ({ build, number, bits: filters[number]! })));
};

it("never rules out a build for grams that it has", () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.integer(), { maxLength: 300, size: "max" }), fc.nat(300), async (grams, from) => {
      expect(await ruleOut(["b"], grams.slice(from), loaderOf(grams))).toEqual([]);
    }),
  ));

it("rules a build out for nine in ten of the grams that it lacks, however often its own repeat", async () => {
  const own = Array.from({ length: 60_000 }, (_, n) => n % 20_000);
  const load = loaderOf(own);
  const results = await Promise.all(Array.from({ length: 1000 }, (_, n) => ruleOut(["b"], [20_000 + n], load)));
  expect(results.flat().length).toBeGreaterThan(900);
  expect(Buffer.concat(filtersOf(own)).length).toBeLessThan(20_000);
});
