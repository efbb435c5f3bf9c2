import { childOf, childrenOf, type Element, textOf } from "../markup/element.ts";

const grouped = (text: string): string => (/^(\d+|.)$/u.test(text) ? text : `(${text})`);

/** An Office equation on one line, as it would be typed: `(a+b)/2`, `x^2`, `√(x+1)`. */
export function mathText(element: Element | undefined): string {
  if (!element) return "";
  const part = (name: string): string => mathText(childOf(element, name));
  const parts = (name: string): string[] => childrenOf(element, name).map(mathText);
  const script = (mark: string, name: string): string => {
    const text = part(name);
    return text && mark + grouped(text);
  };
  const setting = (name: string, usual: string): string =>
    childOf(element, `${element.name}Pr`, name)?.attributes.val ?? usual;
  switch (element.name) {
    case "t":
      return textOf(element);
    case "del":
      return "";
    case "f":
      return grouped(part("num")) + (setting("type", "") === "noBar" ? "¦" : "/") + grouped(part("den"));
    case "sSub":
    case "sSup":
    case "sSubSup":
      return part("e") + script("_", "sub") + script("^", "sup");
    case "sPre":
      return script("_", "sub") + script("^", "sup") + part("e");
    case "limLow":
    case "limUpp":
      return part("e") + script(element.name === "limLow" ? "_" : "^", "lim");
    case "rad":
      return `${script("^", "deg")}√${grouped(part("e"))}`;
    case "nary":
      return `${setting("chr", "∫")}${script("_", "sub")}${script("^", "sup")} ${part("e")}`;
    case "d":
      return setting("begChr", "(") + parts("e").join(setting("sepChr", "|")) + setting("endChr", ")");
    case "func":
      return `${part("fName")} ${part("e")}`;
    case "acc":
      return part("e") + setting("chr", "\u0302");
    case "eqArr":
      return parts("e").join("; ");
    case "m":
      return parts("mr").join("; ");
    case "mr":
      return parts("e").join(", ");
    default:
      return childrenOf(element)
        .map(mathText)
        .join(element.name === "oMathPara" ? " " : "");
  }
}
