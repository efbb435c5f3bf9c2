import { membersOf, normalised, wordsOf } from "./words.ts";

/** Normalising may make two choices one, as with "<5%" and ">5%"; then only the exact spelling names either. */
function choiceNamed(text: string, choices: string[]): string | undefined {
  if (choices.includes(text)) return text;
  const [alike, another] = choices.filter((choice) => wordsOf(choice) === wordsOf(text));
  return another === undefined ? alike : undefined;
}

/** The choices that a gold answer names; undefined if any part of it is none of them. */
export function choicesIn(answer: string, choices: string[]): string[] | undefined {
  return [[answer], membersOf(answer), membersOf(answer, /[,\n]/)]
    .map((members) => members.map((member) => choiceNamed(member, choices)))
    .find((named) => named.every((choice) => choice !== undefined));
}

export const areSame = (given: string[], wanted: string[]): boolean =>
  new Set(given).symmetricDifference(new Set(wanted)).size === 0;

/** Longer ones are taken out first, so that "not renewable" does not name "renewable". */
export function choicesInProse(prose: string, choices: string[]): string[] {
  let rest = normalised(prose);
  const named: string[] = [];
  for (const words of choices.map(normalised).sort((a, b) => b.length - a.length)) {
    if (rest.includes(words)) named.push(...choices.filter((choice) => normalised(choice) === words));
    rest = rest.replaceAll(words, " ; ");
  }
  return named;
}
