import type { ParsedDocument } from "@deepread/core";
import type { IndexFilter, Match, ReadyDocument, TermWeights } from "@deepread/store";
import { languageOf, loadLanguage } from "./language.ts";
import { passagesOf } from "./passages.ts";
import { weighPassages } from "./weigh-passages.ts";

/** Keyword search without the index, which forgets a replaced revision that a running question may still be reading. */
export async function searchTree(
  { doc_id, name, live }: ReadyDocument,
  tree: ParsedDocument,
  { sections: [first, last] = [0, Infinity] }: IndexFilter,
  query: TermWeights,
): Promise<Match[]> {
  const language = await loadLanguage(await languageOf(tree));
  return weighPassages(name, tree, passagesOf(tree), language).flatMap(({ terms, ...passage }, position) => {
    const score = query.entries().reduce((sum, [term, weight]) => sum + weight * (terms.get(term) ?? 0), 0);
    const found = score > 0 && passage.sec_id >= first && passage.sec_id <= last;
    return found ? [{ doc_id, build: live.build, position, score, passage }] : [];
  });
}
