import type { Package, Relation } from "../archive/package.ts";
import { type Flow, pictureDescription } from "../flow/flow.ts";
import { childOf, type Element, findAll, textOf } from "../markup/element.ts";
import { addChart } from "./chart.ts";

/** The charts and SmartArt diagrams that a part refers to, by the id of the reference. */
export type Graphics = Map<string, Element>;

export async function loadGraphics(file: Package, relations: Relation[]): Promise<Graphics> {
  const graphics: Graphics = new Map();
  for (const { id, type, path } of relations) {
    if (/^(chart|chartEx|diagramData)$/.test(type) && file.has(path)) graphics.set(id, await file.xml(path));
  }
  return graphics;
}

/** The lines of all text in a drawing. */
export const drawnText = (element: Element | undefined): string =>
  findAll(element, "p")
    .map((paragraph) =>
      findAll(paragraph, ({ name }) => name === "t" || name === "br")
        .map((part) => (part.name === "br" ? "\n" : textOf(part)))
        .join(""),
    )
    .join("\n");

/** Adds the charts and diagrams within an element, each once. */
export function addGraphics(flow: Flow, holder: Element, graphics: Graphics): void {
  for (const { attributes } of findAll(holder, ({ name }) => name === "chart" || name === "relIds")) {
    const id = attributes.dm ?? attributes.id ?? "";
    const graphic = graphics.get(id);
    graphics.delete(id);
    if (graphic?.name === "chartSpace") addChart(flow, graphic);
    else flow.aside("figure", drawnText(graphic));
  }
}

/** What a picture's author wrote of it. Office's own guesses, which end in a disclaimer, are not the document's words. */
export function altText(properties: Element | undefined): string {
  const text = properties?.attributes.descr ?? "";
  return /\n\s*\n.*(automati|自动|AI|KI|IA)/.test(text) ? "" : pictureDescription(text);
}

export async function officeTitle(file: Package): Promise<string> {
  const title = textOf(childOf(await file.related(await file.relations(""), "core-properties"), "title"));
  return /^(PowerPoint.*|Word Document|Slide \d+|Presentation\d*|Untitled)$/i.test(title) ? "" : title;
}
