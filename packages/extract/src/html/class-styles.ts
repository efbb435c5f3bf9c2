import { childrenOf, type Element, findAll, textOf } from "../markup/element.ts";

/** Not `display`: what a style sheet hides, a script often shows. */
const OF_TYPE = /^\s*(font(-weight|-size|-style)?|text-align|text-decoration|vertical-align|page-break-\w+)\s*:/i;
/** A class with more to say than this would be copied at a cost to every element that has it. */
const MAX_STYLE_LENGTH = 300;

/** Word processors that export HTML say what is bold or large in rules for classes. This copies those to the elements. */
export function applyClassStyles(page: Element): void {
  const byClass = new Map<string, string>();
  const sheet = findAll(page, "style").map(textOf).join("\n");
  for (const rule of sheet.split("}")) {
    const [selectors = "", block = ""] = rule.split("{");
    const style = block
      .split(";")
      .filter((declaration) => OF_TYPE.test(declaration))
      .join(";");
    for (const selector of style ? selectors.split(",") : []) {
      const name = /^\w*\.([\w-]+)$/.exec(selector.trim())?.[1];
      if (name) byClass.set(name, `${style};${byClass.get(name) ?? ""}`.slice(0, MAX_STYLE_LENGTH));
    }
  }
  const visit = (element: Element): void => {
    const { attributes } = element;
    const styles = attributes.class?.split(/\s+/).flatMap((name) => byClass.get(name) ?? []) ?? [];
    // The first declaration of a property is the one that is read.
    if (styles.length > 0) attributes.style = [attributes.style ?? "", ...new Set(styles)].join(";");
    childrenOf(element).forEach(visit);
  };
  if (byClass.size > 0) visit(page);
}
