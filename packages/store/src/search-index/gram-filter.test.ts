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

it.each([
  { distinct: 20_000, ruledOut: 700, bytes: 8000 },
  { distinct: 200_000, ruledOut: 930, bytes: 180_000 },
])(
  "with $distinct grams, rules out $ruledOut of 1,000 others in $bytes bytes",
  async ({ distinct, ruledOut, bytes }) => {
    const own = Array.from({ length: 3 * distinct }, (_, n) => n % distinct);
    const load = loaderOf(own);
    const results = await Promise.all(Array.from({ length: 1000 }, (_, n) => ruleOut(["b"], [distinct + n], load)));
    expect(results.flat().length).toBeGreaterThan(ruledOut);
    expect(Buffer.concat(filtersOf(own)).length).toBeLessThan(bytes);
  },
);
