export { buildDocument } from "./build-document.ts";
export { type MarkdownOptions, renderMarkdown } from "./render/markdown.ts";
