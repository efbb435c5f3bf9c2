import { PDFDocument, PDFName, PDFString } from "pdf-lib";

/** Its font is not embedded and has no ToUnicode table, so the text can be read only with pdf.js's character maps. */
export async function chinesePdf(line: string): Promise<Uint8Array> {
  const pdf = await PDFDocument.create({ updateMetadata: false });
  const { context } = pdf;
  const named = { Type: "Font", BaseFont: "STSong-Light" };
  const glyphs = {
    ...named,
    Subtype: "CIDFontType0",
    CIDSystemInfo: { Registry: PDFString.of("Adobe"), Ordering: PDFString.of("GB1"), Supplement: 2 },
    FontDescriptor: { Type: "FontDescriptor", FontName: named.BaseFont, Flags: 6 },
  };
  const font = context.obj({ ...named, Subtype: "Type0", Encoding: "UniGB-UCS2-H", DescendantFonts: [glyphs] });
  const codes = Buffer.from(line, "utf16le").swap16().toString("hex");
  const { node } = pdf.addPage([420, 200]);
  node.setFontDictionary(PDFName.of("Song"), context.register(font));
  node.addContentStream(context.register(context.stream(`BT /Song 13 Tf 30 110 Td <${codes}> Tj ET`)));
  return pdf.save();
}
