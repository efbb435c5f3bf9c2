import { centreX, unionOf, widthOf } from "@deepread/core";
import { countOf, firstWhere } from "../collections.ts";
import { hasAmounts, type Phrase, type PhraseLine, type Piece, phraseOf } from "./phrases.ts";
import { isCurrencySign, isYear } from "./wording.ts";

export interface Column {
  x0: number;
  x1: number;
}

/** The first and the last column that a phrase stands in. */
export interface Reach {
  left: number;
  right: number;
}

interface Cluster extends Column {
  /** The lines that have a phrase in it. */
  lines: Set<PhraseLine>;
  /** How many phrases run from it into the next. */
  bridges: number;
}

/** The columns that the phrase overlaps; `right` is before `left` when it stands in a gap. */
function overlapped(columns: Column[], phrase: Column): Reach {
  return {
    left: firstWhere(columns, ({ x1 }) => x1 > phrase.x0),
    right: firstWhere(columns, ({ x0 }) => x0 >= phrase.x1) - 1,
  };
}

/** The columns that the phrase overlaps, or else the nearest. */
export function reachOf(columns: Column[], phrase: Column): Reach {
  const { left, right } = overlapped(columns, phrase);
  if (left <= right) return { left, right };
  const [before, after] = [columns[right], columns[left]];
  const nearest = !after || (before && phrase.x0 - before.x1 < after.x0 - phrase.x1) ? right : left;
  return { left: nearest, right: nearest };
}

/** Narrow phrases go first and found the columns, so that a wide one shows as spanning them. */
function addPhrases(clusters: Cluster[], lines: PhraseLine[], widen: boolean): void {
  const phrases = lines.flatMap((line) => line.phrases.map((phrase): [Phrase, PhraseLine] => [phrase, line]));
  for (const [phrase, line] of phrases.sort(([a], [b]) => widthOf(a) - widthOf(b))) {
    const { left, right } = overlapped(clusters, phrase);
    const cluster = clusters[left];
    if (left > right || !cluster)
      clusters.splice(left, 0, { x0: phrase.x0, x1: phrase.x1, lines: new Set([line]), bridges: 0 });
    else if (left === right) {
      cluster.lines.add(line);
      if (widen) Object.assign(cluster, { x0: Math.min(cluster.x0, phrase.x0), x1: Math.max(cluster.x1, phrase.x1) });
    } else if (widen) for (const bridged of clusters.slice(left, right)) bridged.bridges++;
  }
}

/** In ems: a heading set left and figures set right may miss each other by so much. */
const NEAR_MISS = 1.5;

function mergeWhere(clusters: Cluster[], areOne: (a: Cluster, b: Cluster, sharedLines: number) => boolean): Cluster[] {
  const merged: Cluster[] = [];
  for (const cluster of clusters) {
    const previous = merged.at(-1);
    if (
      previous &&
      areOne(
        previous,
        cluster,
        countOf([...cluster.lines], (line) => previous.lines.has(line)),
      )
    ) {
      Object.assign(previous, { x1: cluster.x1, bridges: cluster.bridges });
      for (const line of cluster.lines) previous.lines.add(line);
    } else merged.push(cluster);
  }
  return merged;
}

/** With amounts in fewer than one line of so many, a table is one of words. */
export const MOST_LINES_PER_AMOUNT = 3;
/** Two clusters are one column when phrases run across them so many times as often as they stand apart in them. */
const BRIDGES_PER_GAP = 2;
/** In ems: a label further from the stub's text heads an empty column of its own. */
const FARTHEST_STUB_LABEL = 6;

/** The body gives the columns; the header adds those that are empty below. */
export function columnsOf(header: PhraseLine[], body: PhraseLine[]): Column[] {
  const em = body[0]?.size ?? 0;
  const found: Cluster[] = [];
  // A heading in the middle of the body stands between columns as often as over one.
  const isNumeric = countOf(body, hasAmounts) > body.length / MOST_LINES_PER_AMOUNT;
  const isSubheading = (line: PhraseLine): boolean =>
    isNumeric &&
    !hasAmounts(line) &&
    line.phrases.some((phrase) => phrase.bold || isYear(phrase.text)) &&
    line.x1 > stubLimit;
  const stubLimit = centreX(unionOf(body));
  addPhrases(
    found,
    body.filter((line) => !isSubheading(line)),
    true,
  );
  const clusters = mergeWhere(
    found,
    (a, b, shared) => a.bridges > BRIDGES_PER_GAP * shared || (shared === 0 && b.x0 - a.x1 < NEAR_MISS * em),
  );
  const filled = new Set(clusters);
  addPhrases(clusters, header.slice(-1), false);
  return mergeWhere(
    clusters,
    (a, b, shared) =>
      shared === 0 &&
      filled.has(a) !== filled.has(b) &&
      !(a === clusters[0] && centreX(b) - a.x1 > FARTHEST_STUB_LABEL * em && filled.has(a)),
  );
}

/** In ems: wider than a word space, though too narrow to part cells before the columns are known. */
const NARROW_GAP = 0.33;

/** The line with its phrases cut at narrow gaps that fall between columns. */
export function cutAtGutters(line: PhraseLine, columns: Column[]): PhraseLine {
  const [first, ...others] = line.phrases.flatMap((phrase) => {
    const groups: Piece[][] = [];
    for (const piece of phrase.pieces) {
      const previous = groups.at(-1)?.at(-1);
      const isCut =
        !previous ||
        (piece.x0 - previous.x1 > NARROW_GAP * phrase.size &&
          /[\p{L}\p{N}]{2}/u.test(piece.text) &&
          !isCurrencySign(previous.text) &&
          reachOf(columns, previous).right < reachOf(columns, piece).left);
      if (isCut) groups.push([piece]);
      else groups.at(-1)?.push(piece);
    }
    return groups.length > 1 ? groups.map(phraseOf) : [phrase];
  });
  return first && line.phrases.length > 1 ? { ...line, phrases: [first, ...others] } : line;
}
