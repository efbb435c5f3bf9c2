import type { SQLInputValue } from "node:sqlite";
import { z } from "zod";
import { filtersOf, ruleOut } from "../search-index/gram-filter.ts";
import {
  type BuildLabel,
  type IndexFilter,
  MAX_TOTAL,
  type Match,
  passageSchema,
  type SearchIndex,
  type VectorSpace,
} from "../search-index/search-index.ts";
import { cachedStatements, openDatabase, transaction } from "./database.ts";
import { eraserOf } from "./erase.ts";
import { withPlainErrors } from "./errors.ts";
import { addScores, invert } from "./postings.ts";
import { TopScores } from "./top-scores.ts";

// Postings are kept by build, so a search of one document costs the same in a corpus of any size. FTS5 says which
// builds hold a term. Its own bm25() would take its statistics from all corpora, and read every match to rank them.
const MIGRATIONS = [
  `CREATE TABLE builds (
     key INTEGER PRIMARY KEY, corpus TEXT NOT NULL, build TEXT NOT NULL, doc_id TEXT NOT NULL,
     tags TEXT NOT NULL, size INTEGER NOT NULL, UNIQUE (corpus, build));
   CREATE VIRTUAL TABLE vocabularies USING fts5 (
     terms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_@'");
   CREATE TABLE postings (
     build INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE, term TEXT NOT NULL, postings BLOB NOT NULL,
     PRIMARY KEY (build, term)) WITHOUT ROWID;
   CREATE TABLE passages (
     build INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE, position INTEGER NOT NULL,
     sec_id INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (build, position));
   CREATE TABLE vectors (
     build INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE, space TEXT NOT NULL, first INTEGER NOT NULL,
     positions BLOB NOT NULL, vectors BLOB NOT NULL, PRIMARY KEY (build, space, first));`,
  "CREATE TABLE grams (build INTEGER PRIMARY KEY REFERENCES builds ON DELETE CASCADE, bits BLOB NOT NULL);",
  `DROP TABLE grams;
   CREATE TABLE gram_filters (
     build INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE, number INTEGER NOT NULL, bits BLOB NOT NULL,
     PRIMARY KEY (build, number));`,
];

/** FTS5 only marks a row as deleted. Its terms stay in their segment until the segments are merged. */
const DROP_DELETED_TERMS = "INSERT INTO vocabularies (vocabularies) VALUES ('optimize')";

/** Vectors to a row: few rows to read, and none larger than a few megabytes. */
const VECTORS_PER_ROW = 256;

/** Up to this many builds are looked into one by one; beyond it FTS5 picks those that hold the term. */
const FEW_BUILDS = 16;

/** A search reads one page for each term in each build. Memory mapping saves a system call for each; this is SQLite's maximum. */
const MAPPED_BYTES = 2 ** 31 - 2 ** 16;

const buildRowsSchema = z.array(z.object({ key: z.int(), build: z.string(), doc_id: z.string(), size: z.int() }));
type BuildRow = z.infer<typeof buildRowsSchema>[number];

export function openSqliteIndex(path: string): SearchIndex {
  const database = openDatabase(path, MIGRATIONS);
  database.exec(`PRAGMA mmap_size = ${MAPPED_BYTES}`);
  const sql = cachedStatements(database);
  const numberFrom = (text: string, ...values: SQLInputValue[]): number => Number(sql(text).get(...values)?.n);

  /** Reads that see one state of the database, whatever another process writes meanwhile. */
  function snapshot<T>(read: () => T): T {
    database.exec("BEGIN");
    try {
      return read();
    } finally {
      if (database.isTransaction) database.exec("COMMIT");
    }
  }

  const register = ({ corpus, build, doc_id, tags }: BuildLabel): number =>
    numberFrom(
      `INSERT INTO builds (corpus, build, doc_id, tags, size) VALUES (?, ?, ?, ?, 0)
       ON CONFLICT DO UPDATE SET tags = excluded.tags RETURNING key AS n`,
      ...[corpus, build, doc_id, JSON.stringify(tags)],
    );

  function buildsIn({ corpus, builds, exceptBuilds = [], tags = [] }: IndexFilter): BuildRow[] {
    const rows = sql(
      `SELECT key, build, doc_id, size FROM builds WHERE corpus = ?
       ${builds ? "AND build IN (SELECT value FROM json_each(?))" : ""}
       AND build NOT IN (SELECT value FROM json_each(?))
       AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE instr(builds.tags, json_quote(value)) = 0)`,
    ).all(corpus, ...[...(builds ? [builds] : []), exceptBuilds, tags].map((list) => JSON.stringify(list)));
    return buildRowsSchema.parse(rows);
  }

  /** The passages that the filter allows, as a start position and an exclusive end. */
  function rangeOf({ key, size }: BuildRow, { sections }: IndexFilter): [number, number] {
    if (!sections) return [0, size];
    const before = "SELECT count(*) AS n FROM passages WHERE build = ? AND sec_id < ?";
    return [numberFrom(before, key, sections[0]), numberFrom(before, key, sections[1] + 1)];
  }

  /** A term's postings in each build. SQL joins them into one row, because fetching a row costs more than scoring it. */
  function postingsOf(corpus: string, term: string, builds: BuildRow[]): [key: number, postings: Uint32Array][] {
    const columns = `json_group_array(json_array(postings.build, length(postings))) AS sizes,
      CAST(group_concat(postings, '') AS BLOB) AS postings`;
    const row =
      builds.length <= FEW_BUILDS
        ? sql(`SELECT ${columns} FROM json_each(?) CROSS JOIN postings ON build = value AND term = ?`).get(
            ...[JSON.stringify(builds.map(({ key }) => key)), term],
          )
        : sql(
            `SELECT ${columns} FROM vocabularies CROSS JOIN builds ON key = vocabularies.rowid AND corpus = ?
             CROSS JOIN postings ON postings.build = key AND term = ? WHERE vocabularies MATCH ?`,
          ).get(corpus, term, quoted(term));
    if (!row?.postings) return [];
    const buffer = bufferOf(row.postings);
    const sizes: [key: number, bytes: number][] = JSON.parse(String(row.sizes));
    let end = 0;
    return sizes.map(([key, bytes]) => {
      end += bytes;
      return [key, new Uint32Array(buffer, end - bytes, bytes / Uint32Array.BYTES_PER_ELEMENT)];
    });
  }

  function withPassages(best: TopScores, builds: BuildRow[]): Match[] {
    const keys = new Map(builds.map(({ build, key }) => [build, key]));
    const read = sql("SELECT body FROM passages WHERE build = ? AND position = ?");
    return best.ranked().flatMap((scored) => {
      const row = read.get(keys.get(scored.build) ?? null, scored.position);
      return row ? [{ ...scored, passage: passageSchema.parse(JSON.parse(String(row.body))) }] : [];
    });
  }

  return withPlainErrors<SearchIndex>(path, {
    async put(label, passages) {
      const postings = invert(passages);
      const terms = [...postings.keys()].sort();
      transaction(database, () => {
        const key = register(label);
        sql("UPDATE builds SET size = ? WHERE key = ?").run(passages.length, key);
        sql("DELETE FROM postings WHERE build = ?").run(key);
        sql("DELETE FROM passages WHERE build = ?").run(key);
        sql("INSERT OR REPLACE INTO vocabularies (rowid, terms) VALUES (?, ?)").run(
          BigInt(key),
          terms.map(token).join(" "),
        );
        const addPostings = sql("INSERT INTO postings VALUES (?, ?, ?)");
        for (const term of terms) addPostings.run(key, term, postings.get(term) ?? null);
        const addPassage = sql("INSERT INTO passages VALUES (?, ?, ?, ?)");
        passages.forEach(({ terms: _, ...passage }, position) => {
          addPassage.run(key, position, passage.sec_id, JSON.stringify(passage));
        });
      });
    },
    remove: async (corpus, build) =>
      transaction(database, () => {
        const row = sql("DELETE FROM builds WHERE corpus = ? AND build = ? RETURNING key").get(corpus, build);
        if (row) sql("DELETE FROM vocabularies WHERE rowid = ?").run(BigInt(Number(row.key)));
      }),
    search: async (filter, query, limit) =>
      snapshot(() => {
        const builds = buildsIn(filter);
        const byKey = new Map(builds.map((row) => [row.key, row]));
        const scores = new Map<BuildRow, Float64Array>();
        for (const [term, weight] of query) {
          for (const [key, postings] of postingsOf(filter.corpus, term, builds)) {
            const row = byKey.get(key);
            if (!row) continue;
            const ofBuild = scores.get(row) ?? new Float64Array(row.size);
            scores.set(row, ofBuild);
            addScores(ofBuild, postings, weight);
          }
        }
        const best = new TopScores(limit);
        let total = 0;
        for (const [row, ofBuild] of scores) {
          const [from, to] = rangeOf(row, filter);
          for (let position = from; position < to; position++) {
            const score = ofBuild[position];
            if (!score) continue;
            total++;
            best.offer(row, position, score);
          }
        }
        return { matches: withPassages(best, builds), total: Math.min(total, Math.max(MAX_TOTAL, limit)) };
      }),
    countBuilds: async (corpus, terms) =>
      snapshot(() => ({
        all: numberFrom("SELECT count(*) AS n FROM builds WHERE corpus = ? AND size > 0", corpus),
        holding: terms.map((term) =>
          numberFrom(
            `SELECT count(*) AS n FROM vocabularies CROSS JOIN builds ON key = vocabularies.rowid
             WHERE vocabularies MATCH ? AND corpus = ?`,
            ...[quoted(term), corpus],
          ),
        ),
      })),
    putGrams: async (label, grams) =>
      transaction(database, () => {
        const key = register(label);
        for (const [number, bits] of filtersOf(grams).entries())
          sql("INSERT OR REPLACE INTO gram_filters VALUES (?, ?, ?)").run(key, number, bits);
      }),
    buildsLacking: (corpus, builds, grams) =>
      ruleOut(builds, grams, async (left, numbers) =>
        sql(
          `SELECT builds.build, number, bits FROM json_each(?) CROSS JOIN builds ON corpus = ? AND builds.build = value
           CROSS JOIN gram_filters ON gram_filters.build = builds.key AND number IN (SELECT value FROM json_each(?))`,
        )
          .all(JSON.stringify(left), corpus, JSON.stringify(numbers))
          .map((row) => ({
            build: String(row.build),
            number: Number(row.number),
            bits: new Uint8Array(bufferOf(row.bits)),
          })),
      ),
    putVectors: async (space, label, vectors) =>
      transaction(database, () => {
        const key = register(label);
        for (let start = 0; start < vectors.length; start += VECTORS_PER_ROW) {
          const group = vectors.slice(start, start + VECTORS_PER_ROW);
          const positions = Uint32Array.from(group, ({ position }) => position);
          const packed = new Float32Array(group.length * space.dimensions);
          for (const [index, { vector }] of group.entries()) packed.set(vector, index * space.dimensions);
          sql("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?, ?)").run(
            ...[key, spaceKey(space), positions[0] ?? 0, positions, packed],
          );
        }
      }),
    searchVectors: async (space, filter, query, limit) =>
      snapshot(() => {
        const builds = buildsIn(filter);
        const best = new TopScores(limit);
        const read = sql("SELECT positions, vectors FROM vectors WHERE build = ? AND space = ?");
        for (const row of builds) {
          const [from, to] = rangeOf(row, filter);
          for (const group of read.iterate(row.key, spaceKey(space))) {
            const vectors = new Float32Array(bufferOf(group.vectors));
            new Uint32Array(bufferOf(group.positions)).forEach((position, index) => {
              if (position >= from && position < to) best.offer(row, position, dot(query, vectors, index));
            });
          }
        }
        return withPassages(best, builds);
      }),
    async removeVectors(space, corpus) {
      const remove = sql("DELETE FROM vectors WHERE build = ? AND space = ?");
      for (const { key } of buildsIn({ corpus })) remove.run(key, spaceKey(space));
    },
    eraseDeleted: eraserOf(database, path, DROP_DELETED_TERMS),
    close: async () => database.close(),
  });
}

/** A term as one token of FTS5, whatever characters it holds. */
const token = (term: string): string => term.replace(/[^a-z0-9_@\P{ASCII}]/gu, (sign) => `@${sign.charCodeAt(0)}@`);
const quoted = (term: string): string => `"${token(term)}"`;
const spaceKey = ({ model, dimensions }: VectorSpace): string => `${dimensions} ${model}`;

/** node:sqlite gives each blob a buffer of its own. */
function bufferOf(blob: unknown): ArrayBufferLike {
  if (blob instanceof Uint8Array) return blob.buffer;
  throw new TypeError("The search index is damaged: a list is not a blob");
}

function dot(query: Float32Array, vectors: Float32Array, index: number): number {
  const start = index * query.length;
  let sum = 0;
  for (let axis = 0; axis < query.length; axis++) sum += (query[axis] ?? 0) * (vectors[start + axis] ?? 0);
  return sum;
}
