export { detectFormat, type Format } from "./detect/detect-format.ts";
export { type ExtractOptions, extract } from "./extract.ts";
