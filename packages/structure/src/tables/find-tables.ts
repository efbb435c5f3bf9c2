import type { PositionedPage, TextRun } from "@deepread/core";
import type { TableRegion } from "../layout/model.ts";
import { alignedTable } from "./aligned-table.ts";
import { candidatesIn } from "./candidates.ts";
import { findLattices } from "./lattices.ts";
import { centreX, centreY, firstWhere, heightOf, widthOf } from "./measures.ts";
import { ruledTable } from "./ruled-table.ts";
import { type Sheet, sheetOf } from "./sheet.ts";
import { zonesOf } from "./zones.ts";

/** Smaller lattices go first, so that a table in a framed page gets its runs before the frame does. */
function ruledTables(runs: TextRun[], sheet: Sheet): TableRegion[] {
  const lattices = findLattices(sheet).sort((a, b) => widthOf(a) * heightOf(a) - widthOf(b) * heightOf(b));
  const downwards = lattices.length > 0 ? runs.toSorted((a, b) => centreY(a) - centreY(b)) : [];
  const taken = new Set<TextRun>();
  return lattices.flatMap((lattice) => {
    const inside = downwards
      .slice(
        firstWhere(downwards, (run) => centreY(run) > lattice.y0),
        firstWhere(downwards, (run) => centreY(run) >= lattice.y1),
      )
      .filter((run) => centreX(run) > lattice.x0 && centreX(run) < lattice.x1 && !taken.has(run));
    const region = ruledTable(lattice, inside, sheet);
    for (const run of region?.runs ?? []) taken.add(run);
    return region ?? [];
  });
}

/** The page's tables, top to bottom. No run is in two of them; those in none stay text. */
export function findTables(page: PositionedPage): TableRegion[] {
  const sheet = sheetOf(page);
  const ruled = ruledTables(page.runs, sheet);
  const taken = new Set(ruled.flatMap((region) => region.runs));
  const aligned = zonesOf(
    page.runs.filter((run) => !taken.has(run) && !run.angle),
    sheet,
  )
    .flatMap((zone) => candidatesIn(zone, sheet))
    .flatMap((lines) => alignedTable(lines, sheet) ?? []);
  return [...ruled, ...aligned].sort((a, b) => a.y0 - b.y0);
}
