import { checkLimit, DeepreadError } from "@deepread/core";
import { Parser } from "htmlparser2";
import type { Element, Node } from "./element.ts";

export type Replace = (element: Element) => Node[] | undefined;

/** Producers choose their own prefixes, and Office has two sets of namespaces; local names are the same in all. */
const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

function localAttributes(attributes: Record<string, string>): Element["attributes"] {
  const local: Element["attributes"] = {};
  for (const name in attributes) {
    // Of `id` and `r:id` on one element, the second is the one that leads somewhere.
    if (name.includes(":") || !(name in local)) local[localName(name)] = attributes[name];
  }
  return local;
}

/**
 * The root element. No document type is read, so no entity can expand or name a file.
 * What `replace` returns for an element stands in its place: nothing, say, so that a long list need not be held whole.
 */
export function parseXml(xml: string, replace?: Replace): Element {
  const top: Element = { name: "", attributes: {}, children: [] };
  const open = [top];
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        const element = { name: localName(name), attributes: localAttributes(attributes), children: [] };
        checkLimit("markupDepth", open.push(element));
      },
      ontext: (text) => open.at(-1)?.children.push(text),
      onclosetag() {
        const element = open.pop();
        if (element) for (const node of replace?.(element) ?? [element]) open.at(-1)?.children.push(node);
      },
    },
    { xmlMode: true },
  );
  parser.write(xml);
  const root = top.children.find((node) => typeof node !== "string");
  if (!root) throw new DeepreadError("damaged_file", "damaged: XML in it is cut short or malformed");
  return root;
}
