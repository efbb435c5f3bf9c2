import { type Element, findAll, isElement, type Node, textOf } from "../markup/element.ts";

const NAVIGATION_ROLES = /^(navigation|search|menu|menubar|toolbar|doc-toc)$/;
const MARGINAL = /^(header|footer|aside|menu|banner|contentinfo|complementary)$/;
/** Words in classes and ids. They are only hints: a page's whole body may be of class "has-sidebar". */
const NAVIGATION_WORDS =
  /(^|[\s_-])(nav\w*|menu\w*|sidebar|breadcrumbs?|toc|footer|masthead|skip|jump|share|social|related|pagination|dropdown|toolbar|catlinks|editsection|headerlink)($|[\s_-])/i;
const CONSENT_WORDS = /cookie|consent/i;
/** A cookie notice is a few sentences; a cookie policy is longer. */
const MAX_NOTICE_LENGTH = 1000;

const lengthOf = (node: Node): number => textOf(node).replace(/[^\p{L}\p{N}]/gu, "").length;
const isMain = ({ name, attributes }: Element): boolean => name === "main" || attributes.role === "main";
const holds = (element: Element, test: (inner: Element) => boolean): boolean => findAll(element, test).length > 0;

function isMostlyLinks(element: Element): boolean {
  if (element.name === "a") return true;
  const controls = findAll(
    element,
    ({ name, attributes }) => "href" in attributes || name === "button" || name === "label",
  );
  return controls.length > 0 && controls.reduce((sum, control) => sum + lengthOf(control), 0) * 2 >= lengthOf(element);
}

function isNavigation(element: Element, besideMain: boolean): boolean {
  const { name, attributes } = element;
  const hints = `${attributes.class ?? ""} ${attributes.id ?? ""}`;
  const declared = name === "nav" || NAVIGATION_ROLES.test(attributes.role ?? "");
  // A button that unfolds a section holds that section's heading.
  if (name === "button") return !("aria-expanded" in attributes);
  if (CONSENT_WORDS.test(hints) && holds(element, (inner) => inner.name === "button"))
    return lengthOf(element) <= MAX_NOTICE_LENGTH;
  const suspect =
    besideMain || MARGINAL.test(name) || MARGINAL.test(attributes.role ?? "") || NAVIGATION_WORDS.test(hints);
  if (!(declared || suspect) || /^(html|body|h[1-6])$/.test(name) || isMain(element)) return false;
  if (holds(element, (inner) => isMain(inner) || (inner.name === "h1" && !declared))) return false;
  return declared || isMostlyLinks(element);
}

/** The page without its menus, buttons and lists of links. The site's footer is kept, and marked as such. */
export function withoutNavigation(page: Element): Element {
  const hasMain = holds(page, isMain);
  const prune = (parent: Element, inContent: boolean): Element => {
    const children = parent.children.flatMap((node): Node[] => {
      if (!isElement(node)) return [node];
      const besideMain = hasMain && !inContent && parent.name !== "p" && !/^h[1-6]$/.test(parent.name);
      if (isNavigation(node, besideMain)) return [];
      const kept = prune(node, inContent || isMain(node) || /^(article|section|blockquote|figure)$/.test(node.name));
      const isSiteFooter = node.name === "footer" && !inContent;
      return [isSiteFooter ? { ...kept, attributes: { ...kept.attributes, role: "contentinfo" } } : kept];
    });
    return { ...parent, children };
  };
  return prune(page, false);
}
