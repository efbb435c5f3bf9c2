export * from "./library.ts";
export * from "./search/open-search.ts";
