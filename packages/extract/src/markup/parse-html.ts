import { checkLimit } from "@deepread/core";
import { type DefaultTreeAdapterTypes, defaultTreeAdapter, parse } from "parse5";
import type { Element, Node } from "./element.ts";

function convert(node: DefaultTreeAdapterTypes.ChildNode, depth: number): Node[] {
  if (defaultTreeAdapter.isTextNode(node)) return [node.value];
  if (!defaultTreeAdapter.isElementNode(node)) return [];
  checkLimit("markupDepth", depth);
  const attributes = Object.fromEntries(node.attrs.map(({ name, value }) => [name, value]));
  return [{ name: node.tagName, attributes, children: node.childNodes.flatMap((child) => convert(child, depth + 1)) }];
}

/** XHTML may close any tag on itself. HTML would take `<title/>` as open, and the whole page as its content. */
const expandSelfClosed = (html: string): string =>
  html.replace(/<(title|script|style|textarea|iframe|a|span|div|p|td|th|b|i)(\s[^<>]*)?\/>/gi, "<$1$2></$1>");

/** Reads HTML as a browser does, but runs and fetches nothing. */
export function parseHtml(html: string): Element {
  // The parser's time grows with the square of the depth, so it is stopped as it descends.
  let depth = 0;
  const treeAdapter = {
    ...defaultTreeAdapter,
    onItemPush: (): void => checkLimit("markupDepth", ++depth),
    onItemPop: (): void => void depth--,
  };
  const { childNodes } = parse(expandSelfClosed(html), { treeAdapter, scriptingEnabled: false });
  return { name: "", attributes: {}, children: childNodes.flatMap((node) => convert(node, 0)) };
}
