import { PDFDocument, type PDFPage, StandardFonts } from "pdf-lib";

export interface ReportFacts {
  company?: string;
  year?: number;
  /** In thousands. */
  sales?: number;
}

type Item = { heading: string; level: 1 | 2 } | { text: string } | { rows: string[][] } | "new page";

const [WIDTH, HEIGHT, MARGIN] = [612, 792, 72];

function itemsOf({ company, year, sales }: Required<ReportFacts>): Item[] {
  const row = (label: string, share: number) => [
    label,
    ...[0.875, 1].map((growth) => Math.round(sales * share * growth).toLocaleString("en")),
  ];
  return [
    {
      text: `This report describes an invented company. It exists so that there is something to read and to ask about.`,
    },
    { heading: "1. Business", level: 1 },
    { heading: "1.1 What we make", level: 2 },
    {
      text: `${company} designs and builds lamps for lighthouses, harbours and channel buoys. Most lamps are sold to port authorities under contracts that run for five years and include their upkeep.`,
    },
    { heading: "1.2 People", level: 2 },
    {
      text: `At the end of ${year} we employed 214 people, of whom 131 worked at the factory and 38 travelled to service lamps. No working day was lost to an accident.`,
    },
    { heading: "2. Risks", level: 1 },
    { heading: "2.1 Suppliers", level: 2 },
    {
      text: "All of our lenses come from one glassworks. If it closed, qualifying another would take about eighteen months, and our stock of lenses would last for seven.",
    },
    { heading: "2.2 Weather", level: 2 },
    {
      text: "Storms delay installations in winter, so that most of our income arrives between April and September. The loan that bridges the winter is described in section 3.2.",
    },
    "new page",
    { heading: "3. Financial statements", level: 1 },
    { heading: "3.1 Statement of income", level: 2 },
    { text: "The following table sets out our results (in thousands of dollars):" },
    {
      rows: [
        ["", `${year - 1}`, `${year}`],
        row("Lamps", 0.75),
        row("Service", 0.25),
        row("Total net sales", 1),
        row("Cost of sales", 0.6),
        row("Operating expenses", 0.28),
        row("Operating income", 0.12),
      ],
    },
    { text: "Sales grew mainly because three ports replaced their gas lamps with solar ones." },
    { heading: "3.2 Borrowings", level: 2 },
    {
      text: `We have a revolving loan of $6,000 thousand, which falls due on 30 June ${year + 3}. It bears interest at 5.25% and is secured on the factory.`,
    },
  ];
}

/** A two-page annual report with numbered headings, a table and a running footer, and no bookmarks. */
export async function sampleReport({
  company = "Harbour Lights Ltd",
  year = 2025,
  sales = 48_200,
}: ReportFacts = {}): Promise<Uint8Array> {
  const pdf = await PDFDocument.create({ updateMetadata: false });
  const [regular, bold] = [
    await pdf.embedFont(StandardFonts.Helvetica),
    await pdf.embedFont(StandardFonts.HelveticaBold),
  ];
  let page: PDFPage;
  let y = 0;
  const newPage = () => {
    page = pdf.addPage([WIDTH, HEIGHT]);
    page.drawText(`Annual report ${year} | Page ${pdf.getPageCount()}`, { x: MARGIN, y: 36, size: 8, font: regular });
    y = HEIGHT - MARGIN;
  };
  const line = (text: string, size = 11, font = regular) => {
    page.drawText(text, { x: MARGIN, y, size, font });
    y -= size * 1.35;
  };

  newPage();
  line(`${company} Annual Report ${year}`, 22, bold);
  for (const item of itemsOf({ company, year, sales })) {
    y -= 9;
    if (item === "new page") newPage();
    else if ("heading" in item) {
      y -= 9;
      line(item.heading, item.level === 1 ? 16 : 13, bold);
    } else if ("text" in item) for (const part of item.text.match(/\S.{0,88}(?=\s|$)/g) ?? []) line(part);
    else {
      for (const [label = "", ...figures] of item.rows) {
        const font = label === "" ? bold : regular;
        for (const [column, figure] of figures.entries()) {
          page!.drawText(figure, { x: 400 + column * 100 - font.widthOfTextAtSize(figure, 11), y, size: 11, font });
        }
        line(label);
      }
    }
  }
  return pdf.save();
}
