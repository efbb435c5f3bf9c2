import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import manifest from "../../package.json" with { type: "json" };
import { keptFile, keptVersions } from "./releases.ts";
import { breaches, noteSchema, type Surface } from "./surface.ts";
import { todaysSurface } from "./todays-surface.ts";

const today = await todaysSurface();

test("the package's version is among those kept", () => {
  expect(keptVersions()).toContain(manifest.version);
});

test.each(keptVersions())("today's surface contains that of %s", (version) => {
  expect(breaches(JSON.parse(readFileSync(keptFile(version, "surface.json"), "utf8")), today)).toEqual([]);
});

const before = z.object({ kind: z.enum(["a", "b"]), note: z.string().optional() });

test.each([
  ["sent", before.extend({ more: z.int().optional(), kind: z.enum(["a", "b", "c"]) }), []],
  ["sent", before.extend({ more: z.int() }), ["body has gained field more"]],
  ["sent", before.extend({ kind: z.enum(["a"]) }), ["body.kind has lost value b"]],
  ["received", before.extend({ more: z.int() }), []],
  ["received", before.omit({ note: true }), ["body.note is gone"]],
  ["received", before.partial(), ["body has lost field kind"]],
  ["received", before.extend({ kind: before.shape.kind.nullable() }), ["body.kind has gained null"]],
] as const)("a change to what is %s is told from a breach (%#)", (direction, after, expected) => {
  const [kept, changed] = [before, after].map((schema) => {
    const surface: Surface = {};
    noteSchema(surface, "body", z.toJSONSchema(schema), direction);
    return surface;
  });
  expect(breaches(kept!, changed!)).toEqual(expected);
});
