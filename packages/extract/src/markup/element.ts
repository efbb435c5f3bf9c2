/** The one tree that both XML and HTML are read into. */
export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Node[];
}
export type Node = Element | string;

export const isElement = (node: Node): node is Element => typeof node !== "string";

/** The child elements, or those of one name. */
export function childrenOf(parent: Element | undefined, name?: string): Element[] {
  return parent?.children.filter(isElement).filter((element) => name === undefined || element.name === name) ?? [];
}

/** The first element down a path of names. */
export function childOf(parent: Element | undefined, ...path: string[]): Element | undefined {
  let found = parent;
  for (const name of path)
    found = found?.children.find((node): node is Element => isElement(node) && node.name === name);
  return found;
}

/** The outermost elements below `root` that have a name or pass a test, in document order. */
export function findAll(root: Element | undefined, wanted: string | ((element: Element) => boolean)): Element[] {
  const found: Element[] = [];
  const visit = (parent: Element): void => {
    for (const node of parent.children) {
      if (!isElement(node)) continue;
      if (typeof wanted === "string" ? node.name === wanted : wanted(node)) found.push(node);
      else visit(node);
    }
  };
  if (root) visit(root);
  return found;
}

export function textOf(node: Node | undefined): string {
  if (node === undefined) return "";
  return isElement(node) ? node.children.map(textOf).join("") : node;
}

/** A whole number from an attribute, which may hold anything. */
export function integerOf(value: string | undefined): number | undefined {
  const number = Number.parseInt(value ?? "", 10);
  return Number.isSafeInteger(number) ? number : undefined;
}
