import { areaOf, centreY, overlapX, type PositionedPage, type TextRun, unionOf, widthOf } from "@deepread/core";
import { firstWhere, neighbours, shareOf } from "../collections.ts";
import type { TableRegion } from "../layout/model.ts";
import { alignedTable } from "./aligned-table.ts";
import { candidatesIn } from "./candidates.ts";
import { reachOf } from "./columns.ts";
import { ladderTables, titledTables } from "./frames.ts";
import { findLattices } from "./lattices.ts";
import { type PhraseLine, phraseLines } from "./phrases.ts";
import { ruledTable } from "./ruled-table.ts";
import { RunPool } from "./run-pool.ts";
import { type Sheet, sheetOf } from "./sheet.ts";
import { type TablePart, tablePartOf } from "./table-part.ts";
import { isFigure } from "./wording.ts";
import { zonesOf } from "./zones.ts";

/** In ems: how far above its frame a table's header may stand. */
const HEADER_RISE = 2.2;
/** Over fewer columns, any line with a gap in it would pass for a header. */
const LEAST_HEADED_COLUMNS = 3;

/** Adds a header that stands above the frame: a line with one label over each column. */
function withHeaderAbove(table: TablePart, pool: RunPool, sheet: Sheet): TablePart {
  if (table.headerStandsOut || table.columns.length < LEAST_HEADED_COLUMNS) return table;
  const area = { ...table, y0: table.y0 - HEADER_RISE * (table.runs[0]?.size ?? 0), y1: table.y0 };
  const line = phraseLines(pool.within(area), sheet).at(-1);
  if (
    !line ||
    line.phrases.length < table.columns.length - 1 ||
    line.runs.some(({ text, angle }) => angle || /[:：]/.test(text))
  )
    return table;
  const labels = line.phrases.map((phrase) => ({
    ...reachOf(table.columns, phrase),
    top: -1,
    bottom: -1,
    text: phrase.text,
  }));
  if (labels.some(({ left, right }) => left < right) || neighbours(labels).some(([a, b]) => a.left === b.left))
    return table;
  return tablePartOf({
    ...table,
    area: { x0: table.x0, x1: table.x1, y0: line.y0, y1: table.y1 },
    runs: [...line.runs, ...table.runs],
    cells: [...labels, ...table.cells],
    headerRows: 1,
  });
}

/** Smaller lattices go first, so that a table in a framed page gets its runs before the frame does. */
function framedTables(runs: TextRun[], sheet: Sheet): TablePart[] {
  const pool = new RunPool(runs);
  const found = findLattices(sheet)
    .sort((a, b) => areaOf(a) - areaOf(b))
    .flatMap((lattice) => {
      const table = ruledTable(lattice, pool.within(lattice), sheet);
      return table ? pool.take(table) : [];
    })
    .map((table) => (table.isRuled ? pool.take(withHeaderAbove(table, pool, sheet)) : table));
  const ruled = withoutParts(found, runs, sheet);
  return [...ruled, ...titledTables(runs, new RunPool(runs, ruled), sheet)];
}

/** No table reaches across another. */
function cutAround(lines: PhraseLine[], tables: TablePart[]): PhraseLine[][] {
  const zone = unionOf(lines);
  const cuts = tables
    .filter((table) => overlapX(table, zone) > widthOf(table) / 2)
    .map(centreY)
    .sort((a, b) => a - b);
  return [...Map.groupBy(lines, (line) => firstWhere(cuts, (cut) => cut > line.middle)).values()];
}

function alignedTables(runs: TextRun[], besides: TablePart[], sheet: Sheet): TablePart[] {
  const taken = new Set(besides.flatMap((table) => table.runs));
  const free = runs.filter((run) => !taken.has(run) && !run.angle && !run.slanted);
  return zonesOf(free, sheet)
    .flatMap((zone) => cutAround(zone, besides))
    .flatMap((zone) => candidatesIn(zone, sheet))
    .flatMap((lines) => alignedTable(lines, sheet) ?? []);
}

/** With figures opening more than this share of its rows, a frame has left the labels outside. */
const UNLABELLED_SHARE = 0.8;

/** A frame round a row or two, or round figures without labels, may be a part of a table that is otherwise unruled. */
const mayBePart = ({ table, isRuled }: TablePart): boolean =>
  !isRuled ||
  table.rows.length <= 2 ||
  table.header_rows === 0 ||
  shareOf(table.rows.slice(table.header_rows), ({ cells }) => isFigure(cells[0]?.text || "-")) > UNLABELLED_SHARE;

/** With fewer of its runs outside the frames, an aligned table has merely picked up a neighbouring line. */
const LEAST_UNFRAMED_SHARE = 0.25;
/** A framed table with this share of its runs in an aligned one is a part of that. */
const ABSORBED_SHARE = 0.9;

function withoutParts(framed: TablePart[], runs: TextRun[], sheet: Sheet): TablePart[] {
  if (!framed.some(mayBePart)) return framed;
  const inGrids = new Set(framed.flatMap((table) => (table.isRuled ? table.runs : [])));
  const wholes = alignedTables(
    runs,
    framed.filter((table) => !mayBePart(table)),
    sheet,
  ).filter((whole) => shareOf(whole.runs, (run) => !inGrids.has(run)) > LEAST_UNFRAMED_SHARE);
  const inWholes = new Set(wholes.flatMap((whole) => whole.runs));
  return framed.filter((table) => shareOf(table.runs, (run) => inWholes.has(run)) < ABSORBED_SHARE);
}

/** Share of the cells: labels and the header take up much of even a table of figures. */
const FIGURE_SHARE = 0.3;

const isHeadedNumbers = ({ table, cells }: TablePart): boolean =>
  table.header_rows > 0 && shareOf(cells, ({ text }) => isFigure(text)) > FIGURE_SHARE;

/** A ladder stands for the aligned tables within it, unless one of those reaches beyond it. Figures under a header need none. */
function withLadders(aligned: TablePart[], pool: RunPool, sheet: Sheet): TablePart[] {
  const settled = aligned.filter(isHeadedNumbers);
  return ladderTables(pool, settled, sheet).reduce((tables, ladder) => {
    const runs = new Set(ladder.runs);
    const met = tables.filter((table) => table.runs.some((run) => runs.has(run)));
    if (met.some((table) => settled.includes(table) || table.runs.some((run) => !runs.has(run)))) return tables;
    return [...tables.filter((table) => !met.includes(table)), ladder];
  }, aligned);
}

/** The page's tables, top to bottom. No run is in two of them; those in none stay text. */
export function findTables(page: PositionedPage): TableRegion[] {
  const sheet = sheetOf(page);
  const framed = framedTables(page.runs, sheet);
  const unframed = withLadders(alignedTables(page.runs, framed, sheet), new RunPool(page.runs, framed), sheet);
  return [...framed, ...unframed].sort((a, b) => a.y0 - b.y0);
}
