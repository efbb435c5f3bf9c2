import { strToU8, zipSync } from "fflate";

export type Parts = Record<string, string | Uint8Array>;

export const zip = (parts: Parts): Uint8Array =>
  zipSync(
    Object.fromEntries(
      Object.entries(parts).map(([name, part]) => [name, typeof part === "string" ? strToU8(part) : part]),
    ),
  );

/** Relations by their ids, each as its type and its target. */
export const relations = (targets: Record<string, [string, string]>): string =>
  `<Relationships>${Object.entries(targets)
    .map(([id, [type, target]]) => `<Relationship Id="${id}" Type="http://example.com/${type}" Target="${target}"/>`)
    .join("")}</Relationships>`;

const office = (main: string, parts: Parts): Uint8Array =>
  zip({ "_rels/.rels": relations({ main: ["officeDocument", main] }), ...parts });

/** `parts` are named by their type, which is also the id of their relation. */
const relatedByType = (parts: Record<string, string>): Record<string, [string, string]> =>
  Object.fromEntries(Object.keys(parts).map((type) => [type, [type, `${type}.xml`]]));
const filed = (folder: string, parts: Record<string, string>): Parts =>
  Object.fromEntries(Object.entries(parts).map(([type, xml]) => [`${folder}/${type}.xml`, xml]));

export const run = (text: string, format = ""): string => `<w:r><w:rPr>${format}</w:rPr><w:t>${text}</w:t></w:r>`;
export const paragraph = (content: string, format = ""): string =>
  `<w:p><w:pPr>${format}</w:pPr>${content.startsWith("<") ? content : run(content)}</w:p>`;

export const docx = (body: string, parts: Record<string, string> = {}): Uint8Array =>
  office("word/document.xml", {
    "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`,
    "word/_rels/document.xml.rels": relations(relatedByType(parts)),
    ...filed("word", parts),
  });

/** Slides are stored in reverse, since only the presentation says their order. Each is related to all `parts`. */
export const pptx = (slides: string[], parts: Record<string, string> = {}): Uint8Array =>
  office("ppt/presentation.xml", {
    "ppt/presentation.xml": `<p:presentation><p:sldIdLst>${slides.map((_, at) => `<p:sldId id="${256 + at}" r:id="s${at}"/>`).join("")}</p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": relations(
      Object.fromEntries(slides.map((_, at) => [`s${at}`, ["slide", `slide${slides.length - at}.xml`]])),
    ),
    ...Object.fromEntries(
      slides.flatMap((shapes, at) => [
        [`ppt/slide${slides.length - at}.xml`, `<p:sld><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`],
        [`ppt/_rels/slide${slides.length - at}.xml.rels`, relations(relatedByType(parts))],
      ]),
    ),
    ...filed("ppt", parts),
  });

/** Text, a number, a number with its format, or nothing. */
export type Cell = string | number | [number, string] | null;

/** Sheets by name, as rows of cells or as their own XML. */
export function xlsx(sheets: Record<string, Cell[][] | string>, workbookSettings = ""): Uint8Array {
  const strings: string[] = [];
  const formats = ["General"];
  const cell = (value: Cell): string => {
    if (value === null) return "<c/>";
    if (typeof value === "string") return `<c t="s"><v>${strings.push(value) - 1}</v></c>`;
    return typeof value === "number"
      ? `<c><v>${value}</v></c>`
      : `<c s="${formats.push(value[1]) - 1}"><v>${value[0]}</v></c>`;
  };
  const escaped = (text: string): string => text.replace(/[<&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const contents = Object.values(sheets).map((rows) =>
    typeof rows === "string"
      ? rows
      : `<sheetData>${rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("")}</sheetData>`,
  );
  const shared = {
    sharedStrings: `<sst>${strings.map((text) => `<si><t>${escaped(text)}</t></si>`).join("")}</sst>`,
    styles: `<styleSheet><numFmts>${formats.map((code, at) => `<numFmt numFmtId="${164 + at}" formatCode="${escaped(code)}"/>`).join("")}</numFmts>
      <cellXfs>${formats.map((_, at) => `<xf numFmtId="${164 + at}"/>`).join("")}</cellXfs></styleSheet>`,
  };
  return office("xl/workbook.xml", {
    "xl/workbook.xml": `<workbook><workbookPr ${workbookSettings}/><sheets>${Object.keys(sheets)
      .map((name, at) => `<sheet name="${name}" r:id="s${at}"/>`)
      .join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations({
      ...relatedByType(shared),
      ...Object.fromEntries(contents.map((_, at) => [`s${at}`, ["worksheet", `/xl/sheet${at}.xml`]])),
    }),
    ...Object.fromEntries(contents.map((xml, at) => [`xl/sheet${at}.xml`, `<worksheet>${xml}</worksheet>`])),
    ...filed("xl", shared),
  });
}

/** Chapters by their references, in reading order. `contents` is the list in the navigation document. */
export const epub = (chapters: Record<string, string>, contents = "", others: Parts = {}): Uint8Array =>
  zip({
    "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book/content.opf"/></rootfiles></container>',
    "book/content.opf": `<package><metadata><dc:title>A Book</dc:title></metadata>
      <manifest><item id="nav" href="nav.xhtml" properties="nav"/>${Object.keys(chapters)
        .map((href, at) => `<item id="c${at}" href="${href}"/>`)
        .join("")}</manifest>
      <spine><itemref idref="nav"/>${Object.keys(chapters)
        .map((_, at) => `<itemref idref="c${at}"/>`)
        .join("")}</spine></package>`,
    "book/nav.xhtml": `<html><body><nav epub:type="toc"><ol>${contents}</ol></nav></body></html>`,
    ...Object.fromEntries(
      Object.entries(chapters).map(([href, body]) => [
        `book/${decodeURI(href)}`,
        `<html><head><title/></head><body>${body}</body></html>`,
      ]),
    ),
    ...others,
  });
