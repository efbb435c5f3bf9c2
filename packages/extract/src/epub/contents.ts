import { resolvePart } from "../archive/package.ts";
import { oneLine } from "../flow/flow.ts";
import { childOf, childrenOf, type Element, findAll, isElement, type Node, textOf } from "../markup/element.ts";

/** A line of a book's table of contents. */
export interface ContentsEntry {
  title: string;
  level: number;
  path: string;
  /** The id of the element that it leads to; empty for the start of the file. */
  anchor: string;
}

/** From the navigation document of EPUB 3 or the NCX file of EPUB 2, which lies at `path`. */
export function readContents(root: Element, path: string): ContentsEntry[] {
  const entriesIn = (parent: Element | undefined, level: number): ContentsEntry[] =>
    findAll(parent, ({ name }) => name === "li" || name === "navPoint").flatMap((point) => {
      const link = childOf(point, "a") ?? childOf(point, "content");
      const target = link?.attributes.href ?? link?.attributes.src;
      const title = oneLine(textOf(childOf(point, "navLabel") ?? link));
      const own =
        target && title ? [{ title, level, path: resolvePart(path, target), anchor: target.split("#")[1] ?? "" }] : [];
      return [...own, ...entriesIn(point, level + 1)];
    });
  const lists = findAll(root, ({ name }) => name === "nav" || name === "navMap");
  return entriesIn(lists.find(({ attributes }) => attributes.type === "toc") ?? lists[0], 1);
}

const headingOf = ({ title, level }: ContentsEntry): Element => ({
  name: "div",
  attributes: { role: "heading", "aria-level": String(level) },
  children: [title],
});

/** Puts headings where the entries lead. A paragraph that only repeats its entry's title gives way to the heading. */
export function insertHeadings(body: Element, entries: ContentsEntry[]): void {
  const byAnchor = Map.groupBy(entries, ({ anchor }) => anchor);
  let awaited = byAnchor.get("")?.at(-1)?.title;
  const visit = (parent: Element): void => {
    parent.children = parent.children.flatMap((node): Node[] => {
      if (!isElement(node)) return [node];
      const anchors = [node, ...(node.name === "p" ? childrenOf(node, "a") : [])].map(
        ({ attributes }) => attributes.id ?? attributes.name,
      );
      const here = anchors.flatMap((anchor) => (anchor && byAnchor.get(anchor)) || []);
      for (const anchor of anchors) if (anchor) byAnchor.delete(anchor);
      awaited = here.at(-1)?.title ?? awaited;
      const text = awaited !== undefined && /^(p|h\d)$/.test(node.name) ? oneLine(textOf(node)) : "";
      const repeats = text !== "" && text.toLowerCase() === awaited?.toLowerCase();
      if (text) awaited = undefined;
      if (!repeats) visit(node);
      return [...here.map(headingOf), ...(repeats ? [] : [node])];
    });
  };
  visit(body);
  body.children = [...(byAnchor.get("") ?? []).map(headingOf), ...body.children];
}
