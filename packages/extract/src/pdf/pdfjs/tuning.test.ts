import { expect, it } from "vitest";
import { tunePdfjs } from "./tuning.ts";

it("fits the installed version of unpdf", async () => {
  expect(await tunePdfjs()).toBe(true);
});
