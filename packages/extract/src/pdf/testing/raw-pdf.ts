export interface RawPage {
  /** The content stream. `/F1` is Helvetica, `/F2` its bold and `/F3` Courier. */
  content: string;
  fonts?: string;
  resources?: string;
  entries?: string;
}

const standardFont = (name: string): string =>
  `<< /Type /Font /Subtype /Type1 /BaseFont /${name} /Encoding /WinAnsiEncoding >>`;

export const stream = (content: string, entries = ""): string =>
  `<< /Length ${content.length} ${entries} >>\nstream\n${content}\nendstream`;

/** The number of the first of `objects`. */
const FIRST_OBJECT = 3;

/** A PDF written operator by operator, for what no library would write. Page N is object `100 + 2 * N`. */
export function rawPdf(pages: RawPage[], { objects = [] as string[], catalog = "", trailer = "" } = {}): Uint8Array {
  const fonts = ["Helvetica", "Helvetica-Bold", "Courier"].map((name, at) => `/F${at + 1} ${standardFont(name)}`);
  const idOf = (index: number): number => 102 + 2 * index;
  const numbered = new Map<number, string>([
    [1, `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`],
    [2, `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${idOf(at)} 0 R`).join(" ")}] >>`],
    ...objects.map((object, at): [number, string] => [FIRST_OBJECT + at, object]),
  ]);
  pages.forEach((page, at) => {
    const resources = `/Resources << /Font << ${fonts.join(" ")} ${page.fonts ?? ""} >> ${page.resources ?? ""} >>`;
    const entries = `/MediaBox [0 0 600 800] /Contents ${idOf(at) + 1} 0 R ${resources} ${page.entries ?? ""}`;
    numbered.set(idOf(at), `<< /Type /Page /Parent 2 0 R ${entries} >>`).set(idOf(at) + 1, stream(page.content));
  });

  let file = "%PDF-1.7\n";
  let table = "xref\n0 1\n0000000000 65535 f \n";
  for (const [id, object] of numbered) {
    table += `${id} 1\n${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${id} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${idOf(pages.length)} /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return new Uint8Array(Buffer.from(file + table + end, "latin1"));
}

/** One line of text; y counts from the foot of the page. */
export const show = (text: string, x = 50, y = 700, font = "/F1 10"): string =>
  `BT ${font} Tf ${x} ${y} Td (${text}) Tj ET\n`;
