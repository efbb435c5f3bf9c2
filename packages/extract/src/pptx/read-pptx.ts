import { checkLimit } from "@deepread/core";
import { Package } from "../archive/package.ts";
import { type Content, Flow, oneLine } from "../flow/flow.ts";
import { childOf, childrenOf, findAll, textOf } from "../markup/element.ts";
import { drawnText, loadGraphics, officeTitle } from "../office/graphics.ts";
import { addShape, roleOf, shapesOf, shapeText } from "./shapes.ts";

/** Adds a slide as a section. Returns its title, and whether it shows something that we cannot read. */
async function addSlide(flow: Flow, file: Package, path: string): Promise<{ title: string; unread: boolean }> {
  const slide = await file.xml(path);
  const relations = await file.relations(path);
  const graphics = await loadGraphics(file, relations);
  const shapes = shapesOf(slide);
  const titleShape = shapes.find((shape) => /^(title|ctrTitle)$/.test(roleOf(shape) ?? ""));
  const title = oneLine(shapeText(titleShape));
  const isHidden = /^(0|false)$/.test(slide.attributes.show ?? "");
  flow.heading(`${title || `Slide ${flow.page}`}${isHidden ? " (hidden)" : ""}`, 1);
  for (const shape of shapes) if (shape !== titleShape) addShape(flow, shape, graphics);

  const notes = shapesOf(await file.related(relations, "notesSlide")).filter(
    (shape) => (roleOf(shape) ?? "body") === "body",
  );
  const spoken = notes.map(shapeText).join("\n").trim();
  if (spoken) flow.aside("footnote", `Speaker notes: ${spoken}`);
  for (const comment of childrenOf(await file.related(relations, "comments"), "cm")) {
    flow.aside("footnote", `Comment: ${textOf(childOf(comment, "text")) || drawnText(comment)}`);
  }
  const holds = (name: string): boolean => findAll(slide, name).length > 0;
  return { title, unread: holds("oleObj") || (holds("blip") && !holds("t")) };
}

export async function readPptx(bytes: Uint8Array): Promise<Content> {
  const file = await Package.open(bytes);
  const path = await file.mainPart("ppt/presentation.xml");
  const slides = childrenOf(childOf(await file.xml(path), "sldIdLst"));
  checkLimit("pages", slides.length);
  const paths = new Map((await file.relations(path)).map(({ id, path }) => [id, path]));
  const flow = new Flow();
  const warnings: string[] = [];
  const unread: number[] = [];
  let title: string | undefined;
  for (const [index, { attributes }] of slides.entries()) {
    flow.page = index + 1;
    const part = paths.get(attributes.id ?? "");
    if (part === undefined || !file.has(part)) {
      warnings.push(`Slide ${flow.page} is missing from the file.`);
      continue;
    }
    const slide = await addSlide(flow, file, part);
    title ??= slide.title;
    if (slide.unread) unread.push(flow.page);
  }
  if (unread.length > 0) {
    warnings.push(
      `Slides with only pictures, or with an embedded file, were not read in full: ${unread.join(", ")}. Save the file as PDF for OCR.`,
    );
  }
  return flow.toContent({ title: title || (await officeTitle(file)), page_count: slides.length, warnings });
}
