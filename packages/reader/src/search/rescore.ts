import { byRank, type Match } from "@deepread/store";
import type { Query } from "./query.ts";

const E = (k: string, d: number): number => Number(process.env[k] ?? d);

export function rescore(matches: Match[], query: Query, leads: Map<string, number>): Match[] {
  const own = (m: Match): number => m.score - (leads.get(m.build) ?? 0);
  const pairs = (words: Query["words"]): string[] =>
    words.slice(1).map((w, i) => `${query.languages[0]?.term(words[i] ?? w)} ${query.languages[0]?.term(w)}`);
  const wanted = new Set(pairs(query.words));
  const [NB, SB, PB, PG] = [E("NB", 0), E("SB", 0), E("PB", 0), E("PG", 0)];
  return matches
    .map((m) => {
      let near = 0,
        section = 0,
        page = 0;
      for (const o of matches) {
        if (o === m || o.build !== m.build) continue;
        if (o.passage.sec_id === m.passage.sec_id) section = Math.max(section, own(o));
        if (o.passage.pages.some((p) => m.passage.pages.includes(p))) page = Math.max(page, own(o));
        if (Math.abs(o.position - m.position) === 1 && (E("XS", 0) || o.passage.sec_id === m.passage.sec_id))
          near = Math.max(near, own(o));
      }
      const phrases = PB
        ? new Set(
            pairs(
              wordsOf(`${m.passage.path.at(-1)}\n${m.passage.text}`).filter((w) => !query.languages[0]?.isStopWord(w)),
            ),
          ).intersection(wanted).size
        : 0;
      const up = (x: number): number => Math.max(0, x - own(m));
      return { ...m, score: m.score + NB * up(near) + SB * up(section) + PG * up(page) + PB * 32 * phrases };
    })
    .sort(byRank);
}

import { wordsOf } from "./words.ts";
