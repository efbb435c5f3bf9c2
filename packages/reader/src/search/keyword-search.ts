import { byRank, type IndexFilter, type Matches, type SearchIndex, type TermWeights } from "@deepread/store";
import { cardCorpus } from "./cards.ts";
import { keyOf } from "./fuse.ts";
import { rarity } from "./weigh-passages.ts";

const CARD_WEIGHT = Number(process.env.DW ?? 4);
const SPREAD = Number(process.env.SP ?? 0.5);
const LEADING_DOCUMENTS = Number(process.env.LD ?? 8);
const CARDS_SCORED = 200;

export interface KeywordMatches extends Matches {
  /** What each document's card added to the scores of its passages, by build. */
  leads: Map<string, number>;
}

/** Documents by their cards. */
export async function searchCards(
  index: SearchIndex,
  filter: IndexFilter,
  terms: TermWeights,
  limit: number,
): Promise<Matches> {
  const corpus = cardCorpus(filter.corpus);
  const weights = await reweigh(index, corpus, terms, rarity);
  return index.search({ ...filter, corpus, sections: undefined }, weights, limit);
}

export async function searchKeywords(
  index: SearchIndex,
  filter: IndexFilter,
  terms: TermWeights,
  limit: number,
): Promise<KeywordMatches> {
  if (filter.builds?.length === 1) return { ...(await index.search(filter, terms, limit)), leads: new Map() };
  const [weights, cards] = await Promise.all([
    reweigh(index, filter.corpus, terms, (holding, all) => 1 + SPREAD * (rarity(holding, all) / rarity(1, all))),
    searchCards(index, filter, terms, CARDS_SCORED),
  ]);
  const leads = new Map(cards.matches.map(({ build, score }) => [build, CARD_WEIGHT * score]));
  const leading = [...leads.keys()].slice(0, LEADING_DOCUMENTS);
  const [everywhere, ...focused] = await Promise.all([
    index.search(filter, weights, limit),
    index.search({ ...filter, builds: leading }, weights, limit),
    index.search({ ...filter, builds: leading.slice(0, 1) }, weights, limit),
  ]);
  const found = new Map(
    [everywhere, ...focused].flatMap(({ matches }) => matches.map((match) => [keyOf(match), match])),
  );
  const matches = [...found.values()].map((match) => ({
    ...match,
    score: match.score + (leads.get(match.build) ?? 0),
  }));
  return { matches: matches.sort(byRank).slice(0, limit), total: everywhere.total, leads };
}

async function reweigh(
  index: SearchIndex,
  corpus: string,
  terms: TermWeights,
  factor: (holding: number, all: number) => number,
): Promise<TermWeights> {
  const { all, holding } = await index.countBuilds(corpus, [...terms.keys()]);
  return new Map(
    [...terms].flatMap(([term, weight], position) => {
      const count = holding[position] ?? 0;
      return count > 0 ? [[term, weight * factor(count, all)] as const] : [];
    }),
  );
}
