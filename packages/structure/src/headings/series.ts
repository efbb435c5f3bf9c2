import { isBelow, isFirst, lastValue, type Numbering } from "./numbering.ts";

/** Something that may carry a number. Lines of one `face` are set alike. */
export interface Numbered {
  numbering?: Numbering | undefined;
  face: string;
  /** Finer than the face. */
  look: string;
}

/** How numbered lines follow from each other. */
export interface Series<T> {
  /** "2.3" to "2.2". */
  previous: Map<T, T>;
  next: Map<T, T>;
  /** "2.3" to "2". */
  parent: Map<T, T>;
}

/** A series survives two missing numbers in a row. */
const LONGEST_STEP = 3;
/** How many unfinished series of one scheme are remembered; it keeps the pass linear. */
const OPEN_SERIES = 30;

/**
 * Links each number to the one before it. The surest links are made first, so that a list item "3." cannot take the
 * place of the heading "3.". `mayDiffer` says whether two lines of different faces can still be siblings.
 */
export function linkSeries<T extends Numbered>(items: T[], mayDiffer: (a: T, b: T) => boolean): Series<T> {
  const series: Series<T> = { previous: new Map(), next: new Map(), parent: linkParents(items) };
  const alike = (a: T, b: T): boolean => a.look === b.look && a.numbering?.mark === b.numbering?.mark;
  const akin = (a: T, b: T): boolean => a.face === b.face || mayDiffer(a, b);
  linkRound(items, series, alike, 1);
  linkRound(items, series, akin, 1);
  linkRound(items, series, akin, LONGEST_STEP);
  return series;
}

function linkRound<T extends Numbered>(
  items: T[],
  { previous, next }: Series<T>,
  fits: (a: T, b: T) => boolean,
  longestStep: number,
): void {
  const openByFamily = new Map<string, T[]>();
  for (const item of items) {
    const { numbering } = item;
    if (!numbering) continue;
    const family = `${numbering.scheme} ${numbering.path.slice(0, -1)}`;
    const open = openByFamily.get(family) ?? [];
    openByFamily.set(family, open);
    if (!previous.has(item)) {
      const index = open.findLastIndex((other) => {
        const step = lastValue(numbering) - lastValue(other.numbering ?? numbering);
        return step > 0 && step <= longestStep && fits(other, item);
      });
      const [before] = index < 0 ? [] : open.splice(index, 1);
      if (before) {
        previous.set(item, before);
        next.set(before, item);
      }
    }
    // A fresh start ends the series before it, unless that one is seen to go on in the first round.
    if (longestStep > 1 && isFirst(numbering)) open.length = 0;
    if (!next.has(item)) open.push(item);
    if (open.length > OPEN_SERIES) open.shift();
  }
}

/** "2.1" takes the likeliest "2" before it: the last that is named or no less prominent than other "2"s. */
function linkParents<T extends Numbered>(items: T[]): Map<T, T> {
  const parent = new Map<T, T>();
  const latestByPath = new Map<string, T>();
  for (const item of items) {
    const { numbering } = item;
    if (!numbering) continue;
    const above = latestByPath.get(String(numbering.path.slice(0, -1)));
    if (above?.numbering && isBelow(numbering, above.numbering)) parent.set(item, above);
    latestByPath.set(String(numbering.path), item);
  }
  return parent;
}

/** "1.0" is a subsection when fewer than one in so many of the chapters with subsections have a ".0". */
const CHAPTERS_PER_ZERO = 3;

/**
 * Reads "I", "V" and "(i)" as letters where the letter before them is the last one seen and no "II" follows, and "1.0"
 * as a subsection where the other chapters are not written so.
 */
export function settleNumbers<T extends Pick<Numbered, "numbering">>(items: T[]): T[] {
  const lastByScheme = new Map<string, number>();
  const numbered = items.flatMap(({ numbering }) => numbering ?? []);
  const settled = new Map<Numbering, Numbering>();
  const chaptersWith = (test: (numbering: Numbering) => boolean): number =>
    new Set(numbered.filter((numbering) => test(numbering) && numbering.title !== "").map(({ path }) => path[0])).size;
  const zeroIsChild =
    CHAPTERS_PER_ZERO * chaptersWith(({ mark }) => mark === ".0") < chaptersWith(({ scheme }) => scheme === "1.1");
  numbered.forEach((numbering, index) => {
    if (numbering.mark === ".0" && zeroIsChild) {
      settled.set(numbering, { ...numbering, scheme: "1.1", path: [...numbering.path, 0], mark: undefined });
      return;
    }
    const { asLetter } = numbering;
    const following = numbered[index + 1];
    const romanGoesOn = following?.scheme === numbering.scheme && lastValue(following) === lastValue(numbering) + 1;
    const isLetter = asLetter && !romanGoesOn && lastByScheme.get(asLetter.scheme) === (asLetter.path[0] ?? 0) - 1;
    const reading = isLetter ? { ...numbering, ...asLetter } : numbering;
    lastByScheme.set(reading.scheme, reading.path[0] ?? 0);
    settled.set(numbering, reading);
  });
  return items.map((item) => (item.numbering ? { ...item, numbering: settled.get(item.numbering) } : item));
}

/** The members of each series, in order. */
export function runsOf<T>(items: T[], { previous, next }: Series<T>): T[][] {
  return items
    .filter((item) => !previous.has(item))
    .map((first) => {
      const run = [first];
      for (let item = next.get(first); item; item = next.get(item)) run.push(item);
      return run;
    });
}
