import { expect, test } from "vitest";
import { intervalOf, kappaOf, signTest } from "./statistics.ts";

const times = <T>(count: number, value: T): T[] => Array(count).fill(value);
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 3));

test("Wilson's interval has its textbook values", () => {
  expect(intervalOf([...times(5, true), ...times(5, false), null])).toEqual(near(0.2366, 0.7634));
  expect(intervalOf(times(10, false))).toEqual(near(0, 0.2775));
  expect(intervalOf([null])).toBeNull();
});

test("the sign test is exact, and holds for thousands", () => {
  expect([signTest(0, 0), signTest(6, 0), signTest(1, 9), signTest(1500, 1500)]).toEqual(near(1, 1 / 32, 0.0215, 1));
});

test("kappa discounts agreement by chance", () => {
  const pairs = (count: number, a: boolean, b: boolean) => times<[boolean, boolean]>(count, [a, b]);
  const marks = [
    ...pairs(20, true, true),
    ...pairs(5, true, false),
    ...pairs(10, false, true),
    ...pairs(15, false, false),
  ];
  expect(kappaOf(marks)).toBeCloseTo(0.4);
  expect(kappaOf(pairs(3, true, true))).toBeNull();
});
