import type { Candidate } from "./candidates.ts";
import type { TypeStyle } from "./type-style.ts";

/** What tells apart the headings that are set in one face. */
export type Traits = Record<"capitals" | "centred" | "underlined" | "otherFont" | "runIn", boolean>;

/** A trait that fewer than this share of a face's headings have, or lack, is an accident. */
const ACCIDENT_SHARE = 0.2;
/** Type this much larger than the body's is kept for one rank of heading. */
const OWN_SIZE = 1.14;
/** Capitals this short are an abbreviation. */
const ABBREVIATION = /^[^ ]{1,6}$/;

export function lookOf(face: string, style: TypeStyle, traits: Traits): Pick<Candidate, "look" | "emphasis"> {
  // Typographers' usual order of rank among headings of one size.
  const weights: [boolean, number][] = [
    [traits.runIn, -20],
    [style.bold, 5],
    [traits.capitals, 4],
    [traits.centred, 3],
    [style.color !== "", 1.5],
    [traits.underlined, 1],
    [style.italic, -2],
  ];
  return {
    look: [face, ...Object.entries(traits).flatMap(([name, applies]) => (applies ? [name] : []))].join(" "),
    emphasis: weights.reduce((sum, [applies, weight]) => sum + (applies ? weight : 0), 0),
  };
}

/** A long line looks centred, and "FAQ" looks set in capitals, without being of another rank than their fellows. */
export function evenOutLooks(headings: Candidate[]): void {
  for (const fellows of Map.groupBy(headings, ({ face }) => face).values()) {
    const shareWith = (trait: keyof Traits): number =>
      fellows.filter(({ traits }) => traits[trait]).length / fellows.length;
    const [centred, capitals] = [shareWith("centred"), shareWith("capitals")];
    for (const heading of fellows) {
      const { face, style, traits, size, numbering, text } = heading;
      if (size >= OWN_SIZE && Math.min(centred, 1 - centred) < ACCIDENT_SHARE) traits.centred = centred > 0.5;
      if (capitals < 0.5 && ABBREVIATION.test(numbering?.title ?? text)) traits.capitals = false;
      Object.assign(heading, lookOf(face, style, traits));
    }
  }
}
