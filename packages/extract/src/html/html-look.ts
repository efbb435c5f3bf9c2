import type { Look } from "../flow/infer-headings.ts";
import type { Element } from "../markup/element.ts";

const POINTS_PER_PIXEL = 0.75;

/** How text within an element is set, as far as tags and inline styles say. */
export function lookWithin({ name, attributes: { style = "", align } }: Element, outer: Look): Look {
  const weight = /font-weight:\s*(\w+)/i.exec(style)?.[1] ?? (/font:\s*bold/i.test(style) ? "bold" : undefined);
  const size = /font-size:\s*(\d+(?:\.\d+)?)(pt|px)/i.exec(style);
  return {
    bold: weight ? /^(bold|[6-9]00)/i.test(weight) : outer.bold || name === "b" || name === "strong",
    italic: outer.italic || name === "i" || name === "em" || /font-style:\s*italic/i.test(style),
    centered: outer.centered || name === "center" || align === "center" || /text-align:\s*center/i.test(style),
    size: size ? Number(size[1]) * (size[2] === "px" ? POINTS_PER_PIXEL : 1) : outer.size,
  };
}
