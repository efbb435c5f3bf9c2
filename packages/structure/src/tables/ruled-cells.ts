import { centreX, centreY, type TextRun, widthOf } from "@deepread/core";
import type { PlacedCell } from "./grid.ts";
import { type Compartment, compartmentAt, type Lattice } from "./lattices.ts";
import { lineText, type PhraseLine, phraseLines } from "./phrases.ts";
import type { Sheet } from "./sheet.ts";
import { hasCjk, joinWrapped } from "./wording.ts";

export interface RuledCell extends PlacedCell {
  lines: PhraseLine[];
}

/** In points: a narrower compartment is padding, for not even a letter fits. */
const NARROWEST_CELL = 7;
// In ems.
/** A cell's padding, and the letter that did not fit. */
const SLACK = 2.4;
/** The places of letters within a run are estimates, good to about this. */
const CUT_TOLERANCE = 1;

/** Relative to an ordinary letter: enough to estimate where a space falls in its run. */
const LETTER_WIDTH = { cjk: 2, narrow: 0.55 };

function relativeWidth(letter: string): number {
  if (hasCjk(letter)) return LETTER_WIDTH.cjk;
  return /[\s.,il()]/.test(letter) ? LETTER_WIDTH.narrow : 1;
}

/** Tightly set cells come as one run. It is cut where a rule passes through one of its spaces. */
function cutAtWalls(run: TextRun, lattice: Lattice): TextRun[] {
  const compartment = compartmentAt(lattice, run.x0 + run.size / 2, centreY(run));
  const wall = compartment && lattice.xs[compartment.right + 1];
  if (run.angle || wall === undefined || run.x1 < wall + run.size / 2) return [run];
  const letters = [...run.text];
  let sum = 0;
  const ends = letters.map((letter) => {
    sum += relativeWidth(letter);
    return sum;
  });
  const misses = letters.map((letter, index) =>
    letter === " " ? Math.abs(run.x0 + (widthOf(run) * (ends[index] ?? 0)) / sum - wall) : Infinity,
  );
  const least = misses.reduce((a, b) => Math.min(a, b), Infinity);
  if (least > CUT_TOLERANCE * run.size) return [run];
  const at = misses.indexOf(least);
  return [
    { ...run, text: letters.slice(0, at).join(""), x1: wall - 1 },
    ...cutAtWalls({ ...run, text: letters.slice(at + 1).join(""), x0: wall + 1 }, lattice),
  ];
}

/** Labels turned on their side read along their own direction. */
function turnedText(runs: TextRun[]): string {
  const direction = runs[0]?.angle === 90 ? 1 : -1;
  const inOrder = runs.toSorted((a, b) => direction * (Math.round((b.baseline - a.baseline) / a.size) || a.y0 - b.y0));
  return joinWrapped(inOrder.map(({ text }) => text));
}

/** The lattice's compartments with their text, row by row. */
export function cellsOf(lattice: Lattice, runs: TextRun[], sheet: Sheet): RuledCell[] {
  const contents = Map.groupBy(
    runs.flatMap((run) => cutAtWalls(run, lattice)),
    (run) => compartmentAt(lattice, centreX(run), centreY(run)),
  );
  const sizeOf = ({ top, bottom, left, right }: Compartment): [number, number] => [
    (lattice.xs[right + 1] ?? 0) - (lattice.xs[left] ?? 0),
    (lattice.ys[bottom + 1] ?? 0) - (lattice.ys[top] ?? 0),
  ];
  return [...new Set(lattice.places.flat())].flatMap((compartment) => {
    const [width, height] = sizeOf(compartment);
    const inside = contents.get(compartment) ?? [];
    if (inside.length === 0 && Math.min(width, height) < NARROWEST_CELL) return [];
    const turned = inside.filter((run) => run.angle);
    const lines = phraseLines(
      inside.filter((run) => !run.angle),
      sheet,
    );
    const last = lines.at(-1);
    const text = joinWrapped([turnedText(turned), ...lines.map(lineText)].filter(Boolean));
    const wall = lattice.xs[compartment.right + 1] ?? 0;
    // The items of a Chinese statement are indented, and break at any character.
    const isFull =
      last !== undefined &&
      (width - widthOf(last) < SLACK * last.size || (hasCjk(text) && wall - last.x1 < (SLACK / 2) * last.size));
    return [{ ...compartment, lines, text, isFull }];
  });
}
