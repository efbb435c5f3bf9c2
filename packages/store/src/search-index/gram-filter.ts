/** A build's grams as Bloom filters, which never deny a gram that they were given. Both stores keep them as made here. */

/**
 * A gram's lowest bits name the filter that holds it. The grams of a phrase fall into a few, so a search loads only a
 * small share of each build's filters.
 */
export const GRAM_FILTERS = 64;

/**
 * A gram that a build lacks rules it out three times in four with the fewest bits, and 24 times in 25 with the most. A
 * short document gets few: it is quick to read, and repeats itself so little that more would outweigh its passages.
 */
const BITS_PER_GRAM = { fewest: 3, most: 7, gramsForEach: 25_000 };
const PROBES_PER_GRAM = 3;

/** How many filters each round loads for the builds that are left. Most builds are ruled out by the first few. */
const FILTERS_IN_ROUNDS = [1, 3, 12];

/** One of a build's filters. */
export interface StoredFilter {
  build: string;
  number: number;
  bits: Uint8Array;
}

type LoadFilters = (builds: string[], numbers: number[]) => Promise<Iterable<StoredFilter>>;

const filterNumberOf = (gram: number): number => gram & (GRAM_FILTERS - 1);

/** All of a build's filters, by their numbers. The grams may repeat. */
export function filtersOf(grams: number[]): Uint8Array[] {
  const counts = countDistinct(grams);
  const { fewest, most, gramsForEach } = BITS_PER_GRAM;
  const bits = Math.min(Math.max(counts.reduce((sum, count) => sum + count) / gramsForEach, fewest), most);
  const filters = counts.map((count) => new Uint8Array(Math.ceil((count * bits) / 8) + 1));
  for (const gram of grams) {
    const filter = filters[filterNumberOf(gram)];
    for (let turn = 0; filter && turn < PROBES_PER_GRAM; turn++) setBit(filter, probeOf(gram, turn));
  }
  return filters;
}

/** The builds whose filters deny one of the grams. The first grams are tried first, and the last may not be tried. */
export async function ruleOut(builds: string[], grams: number[], load: LoadFilters): Promise<string[]> {
  const byFilter = Map.groupBy(grams, filterNumberOf);
  const untried = [...byFilter.keys()];
  const left = new Set(builds);
  for (const count of FILTERS_IN_ROUNDS) {
    if (left.size === 0 || untried.length === 0) break;
    for (const { build, number, bits } of await load([...left], untried.splice(0, count)))
      if (byFilter.get(number)?.some((gram) => denies(bits, gram))) left.delete(build);
  }
  return builds.filter((build) => !left.has(build));
}

function denies(filter: Uint8Array, gram: number): boolean {
  for (let turn = 0; turn < PROBES_PER_GRAM; turn++) if (!hasBit(filter, probeOf(gram, turn))) return true;
  return false;
}

function hasBit(filter: Uint8Array, probe: number): boolean {
  const bit = probe % (filter.length * 8);
  return ((filter[bit >>> 3] ?? 0) & (1 << (bit & 7))) !== 0;
}

function setBit(filter: Uint8Array, probe: number): void {
  const bit = probe % (filter.length * 8);
  filter[bit >>> 3] = (filter[bit >>> 3] ?? 0) | (1 << (bit & 7));
}

function probeOf(gram: number, turn: number): number {
  const spread = Math.imul(gram ^ Math.imul(turn + 1, 0x9e3779b9), 0x85ebca6b);
  return Math.imul(spread ^ (spread >>> 15), 0xc2b2ae35) >>> 1;
}

/** For each filter. It is a little too low, since some grams share a bit. A `Set` would be exact, but far slower. */
function countDistinct(grams: number[]): number[] {
  const seen = new Uint8Array(grams.length + 1);
  const counts = new Array<number>(GRAM_FILTERS).fill(0);
  for (const gram of grams) {
    const probe = probeOf(gram, 0);
    if (hasBit(seen, probe)) continue;
    setBit(seen, probe);
    counts[filterNumberOf(gram)] = (counts[filterNumberOf(gram)] ?? 0) + 1;
  }
  return counts;
}
