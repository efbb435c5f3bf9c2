import { Package, type Relation } from "../archive/package.ts";
import type { Content } from "../flow/flow.ts";
import { childOf, type Element, findAll } from "../markup/element.ts";
import { loadGraphics, officeTitle } from "../office/graphics.ts";
import { Body, type WordContext } from "./body.ts";
import { Notes } from "./notes.ts";
import { Numbering } from "./numbering.ts";
import type { Caveat } from "./runs.ts";
import { Styles } from "./styles.ts";

const WARNINGS: Record<Caveat, string> = {
  tracked: "The document has tracked changes; it was read as if all were accepted.",
  hidden: "Text that is formatted as hidden was left out.",
  embedded: "Files embedded in the document were not read.",
};
/** With less text than this for each picture, the pictures are likely to be the content, as pasted scans are. */
const MIN_TEXT_PER_PICTURE = 100;

async function loadChunks(file: Package, relations: Relation[]): Promise<Map<string, Element>> {
  const chunks = new Map<string, Element>();
  for (const { id, type, path } of relations) {
    if (type !== "aFChunk" || !/\.x?html?$/i.test(path) || !file.has(path)) continue;
    chunks.set(id, (await import("../html/read-html.ts")).decodeHtml(await file.bytes(path)).page);
  }
  return chunks;
}

export async function readDocx(bytes: Uint8Array): Promise<Content> {
  const file = await Package.open(bytes);
  const path = await file.mainPart("word/document.xml");
  const document = await file.xml(path);
  const relations = await file.relations(path);
  const styles = new Styles(await file.related(relations, "styles"));
  const context: WordContext = {
    styles,
    numbering: new Numbering(await file.related(relations, "numbering"), styles),
    notes: new Notes(
      await Promise.all(["footnotes", "endnotes", "comments"].map((type) => file.related(relations, type))),
    ),
    graphics: await loadGraphics(file, relations),
    chunks: await loadChunks(file, relations),
    caveats: new Set(),
  };
  const body = new Body(context, true);
  const addMargins = async (type: "header" | "footer"): Promise<void> => {
    const texts = new Set<string>();
    for (const relation of relations.filter((each) => each.type === type && file.has(each.path))) {
      // The ids in another part are its own.
      texts.add(Body.textOf(await file.xml(relation.path), { ...context, graphics: new Map(), chunks: new Map() }));
    }
    for (const text of texts) body.flow.aside("furniture", text);
  };
  await addMargins("header");
  body.add(childOf(document, "body"));
  await addMargins("footer");

  const warnings = [...context.caveats].map((caveat) => WARNINGS[caveat]);
  const pictures = findAll(document, ({ name }) => name === "blip" || name === "imagedata").length;
  if (body.flow.toText().length < pictures * MIN_TEXT_PER_PICTURE) {
    warnings.push("The document is mostly pictures, whose text was not read; save it as PDF for OCR.");
  }
  return body.flow.toContent({ title: body.title || (await officeTitle(file)), warnings });
}
