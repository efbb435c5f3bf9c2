import { byRank, type Match } from "@deepread/store";

const VECTOR_SHARE = Number(process.env.VS ?? 0.5);

export const keyOf = ({ build, position }: Match): string => `${build}:${position}`;

/**
 * Adds the scores of both searches, each scaled from its last match to its first. Unlike a fusion of ranks, this keeps
 * the lead of a passage that alone holds a rare word.
 */
export function fuse(byKeyword: Match[], byMeaning: Match[]): Match[] {
  const fused = new Map<string, Match>();
  for (const [matches, share] of [
    [byKeyword, 1 - VECTOR_SHARE],
    [byMeaning, VECTOR_SHARE],
  ] as const) {
    const [best, worst] = [matches[0]?.score ?? 0, matches.at(-1)?.score ?? 0];
    for (const match of matches) {
      const scaled = best > worst ? (match.score - worst) / (best - worst) : 1;
      fused.set(keyOf(match), { ...match, score: (fused.get(keyOf(match))?.score ?? 0) + share * scaled });
    }
  }
  return [...fused.values()].sort(byRank);
}
