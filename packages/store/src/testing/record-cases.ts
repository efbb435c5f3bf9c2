import { expect, test } from "vitest";
import { z } from "zod";
import { Documents } from "../catalogue/documents.ts";
import type { RecordStore } from "../records/record-store.ts";
import { Table } from "../records/table.ts";

const noteSchema = z.object({ id: z.string(), count: z.int(), tags: z.array(z.string()) });

/** What the catalogue relies on, in either database. */
export function recordCases(store: () => RecordStore): void {
  const notes = (name: string, version = 1) =>
    new Table(store(), { name, version, schema: noteSchema, id: ({ id }) => id, tags: ({ tags }) => tags });

  test("a write is seen at once, by id and in listings, page by page", async () => {
    const table = notes("listed");
    await table.put(
      ["c", "a", "b", "d"].map((id, count) => ({ id, count, tags: count < 3 ? ["x", `"odd" * ${id}`] : [] })),
    );
    const first = await table.list({ tags: ["x"], limit: 2 });
    const second = await table.list({ tags: ["x"], cursor: first.nextCursor! });
    expect([first.records.map(({ id }) => id), second.records.map(({ id }) => id), second.nextCursor]).toEqual([
      ["a", "b"],
      ["c"],
      null,
    ]);
    expect((await table.list({ descending: true, limit: 1 })).records).toMatchObject([{ id: "d" }]);
    expect(await table.count(["x", '"odd" * a'])).toBe(1);
    await table.delete(["a", "unknown"]);
    expect([await table.get("a"), await table.count(["x"])]).toEqual([undefined, 2]);
  });

  test("writers that collide lose no update, and only one creates a record", async () => {
    const table = notes("contended");
    await Promise.all(
      Array.from({ length: 20 }, () =>
        table.update("n", (note) => ({ id: "n", tags: [], count: (note?.count ?? 0) + 1 })),
      ),
    );
    expect(await table.create(["n", "m"].map((id) => ({ id, count: 0, tags: [] })))).toEqual([false, true]);
    expect((await table.get("n"))!.count).toBe(20);
  });

  test("a record of a later release is refused as such", async () => {
    await notes("versioned", 2).put([{ id: "n", count: 0, tags: [] }]);
    await expect(notes("versioned").get("n")).rejects.toMatchObject({ code: "newer_format" });
  });

  test("a name keeps one id, whoever asks and however its accents are spelt", async () => {
    const documents = new Documents(store());
    const [first, second] = await Promise.all([
      documents.assignIds("c", ["é.pdf", "b.pdf"]),
      documents.assignIds("c", ["b.pdf", "e\u0301.pdf"]),
    ]);
    expect([second.toReversed(), new Set(first).size]).toEqual([first, 2]);
  });
}
