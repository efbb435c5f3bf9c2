import { extract } from "@deepread/extract";
import { buildDocument } from "@deepread/structure";
import { strToU8, zipSync } from "fflate";
import { PDFDocument, StandardFonts } from "pdf-lib";
import { expect, test } from "vitest";

const SCHEMES = {
  decimal: [
    "1. Definitions",
    "1.1 Terms",
    "1.1.1 Goods",
    "1.1.1.1 Spare Parts",
    "1.1.1.2 Tools",
    "1.1.2 Services",
    "1.2 Notices",
    "2. Payment",
    "2.1 Price",
  ],
  legal: [
    "ARTICLE I Definitions",
    "Section 1.1 Terms",
    "(a) Goods",
    "(i) Spare Parts",
    "(ii) Tools",
    "(b) Services",
    "Section 1.2 Notices",
    "ARTICLE II Payment",
    "Section 2.1 Price",
  ],
  unnumbered: ["Definitions", "Terms", "Goods", "Spare Parts", "Tools", "Services", "Notices", "Payment", "Price"],
};
const LEVELS = [1, 2, 3, 4, 4, 3, 2, 1, 2];
const CLAUSE = [
  "The supplier shall deliver what the buyer has ordered to the place that the order names, at its own",
  "cost and risk, and shall tell the buyer in writing of any delay as soon as it learns of one, giving the",
  "reason and a new date.",
];

function asDocx(headings: string[]) {
  const namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';
  const paragraph = (text: string, style: string) =>
    `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;
  const clause = paragraph(CLAUSE.join(" "), "Normal");
  const body = headings.map((text, index) => paragraph(text, `Heading${LEVELS[index]}`) + clause).join("");
  const styles = [1, 2, 3, 4].map(
    (level) => `<w:style w:type="paragraph" w:styleId="Heading${level}"><w:name w:val="heading ${level}"/></w:style>`,
  );
  const relationship = (type: string, target: string) =>
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="r1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${type}" Target="${target}"/></Relationships>`;
  return zipSync({
    "[Content_Types].xml": strToU8('<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>'),
    "_rels/.rels": strToU8(relationship("officeDocument", "word/document.xml")),
    "word/_rels/document.xml.rels": strToU8(relationship("styles", "styles.xml")),
    "word/document.xml": strToU8(`<w:document ${namespace}><w:body>${clause}${body}</w:body></w:document>`),
    "word/styles.xml": strToU8(`<w:styles ${namespace}>${styles.join("")}</w:styles>`),
  });
}

async function asPdf(headings: string[], sizes: number[], fontName: StandardFonts) {
  const pdf = await PDFDocument.create();
  const [regular, headingFont] = [await pdf.embedFont(StandardFonts.TimesRoman), await pdf.embedFont(fontName)];
  let page = pdf.addPage([612, 792]);
  let y = 720;
  const clause = () => {
    for (const line of CLAUSE) {
      page.drawText(line, { x: 72, y, size: 11, font: regular });
      y -= 14;
    }
    y -= 18;
  };
  clause();
  headings.forEach((text, index) => {
    if (index === 5) [page, y] = [pdf.addPage([612, 792]), 700];
    page.drawText(text, { x: 72, y, size: sizes[LEVELS[index]! - 1], font: headingFont });
    y -= 22;
    clause();
  });
  return pdf.save();
}

const treeOf = async (bytes: Uint8Array, name: string) =>
  buildDocument(await extract(bytes, { name }))
    .sections.slice(1)
    .map(({ title, depth }) => [title, depth]);

test.each([
  ["decimal", [11, 11, 11, 11], StandardFonts.TimesRomanBold],
  ["decimal", [11, 11, 11, 11], StandardFonts.TimesRoman],
  ["legal", [11, 11, 11, 11], StandardFonts.TimesRomanBold],
  ["legal", [11, 11, 11, 11], StandardFonts.TimesRoman],
  ["unnumbered", [16, 14, 12, 11], StandardFonts.HelveticaBold],
] as const)(
  "a four-level %s contract in sizes %j of %s has one tree as DOCX and as PDF",
  async (scheme, sizes, font) => {
    const headings = SCHEMES[scheme];
    const expected = headings.map((title, index) => [title, LEVELS[index]]);
    expect(await treeOf(await asPdf(headings, [...sizes], font), "contract.pdf")).toEqual(expected);
    expect(await treeOf(asDocx(headings), "contract.docx")).toEqual(expected);
  },
);
