export type { Span } from "./analysis/fold.ts";
export { inferMetadata } from "./analysis/inferred-metadata.ts";
export { gramsOfTree } from "./find/grams.ts";
export { literalPattern, type Matcher, type Pattern, regexPattern } from "./find/matcher.ts";
export { type DocumentMatches, type MatchPlace, scanForMatches, segmentsOf } from "./find/scan.ts";
export { labelOf } from "./indexing/indexer.ts";
export { type DocumentPage, type Library, type OpenDocument, openDocument, type Scope } from "./library.ts";
export { openSearch, type Search, type SearchModels, type SearchParts } from "./open-search.ts";
export { scaled } from "./retrieval/rank.ts";
