import { estimateTokens } from "@deepread/core";
import type { Candidate } from "./candidates.ts";
import type { Piece } from "./pieces.ts";
import { isCaption, isNoTitle, isOuterMatter } from "./wording.ts";

export interface Title {
  text: string;
  candidate: Candidate;
}

/** A cover may be a picture, with the title on the page after it. */
const TITLE_PAGES = 2;
/** A title in the body's own size has to be among the first lines. */
const FIRST_PIECES = 4;
/** The first text of this length ends the names and addresses under a title. */
const PROSE_TOKENS = 45;
/** Prominent words at the top of a first page that are not its title. */
const COVER_FORMULA =
  /^(?:united states|securities and exchange commission|washington, d\.? ?c|arxiv:|for immediate release|(?:news|press) release$)/i;

const COVER_PIECES = 60;
const NAME_LABEL = /\(?exact name of registrant.*/i;
const COMPANY = /^.{2,60}\b(?:inc|corp|corporation|company|plc|ltd)\.?$/i;

/** The most prominent line of the first page that has one. */
export function findTitle(candidates: Candidate[], pieces: Piece[]): Title | undefined {
  const firstPage = pieces.find(({ lines }) => lines.length > 0)?.block.page ?? 1;
  const opening = candidates.filter(({ page }) => page < firstPage + TITLE_PAGES);
  const filing = filingTitle(candidates, pieces);
  if (filing) return filing;
  const options = opening.filter(
    ({ text, rest, size, contrast, first, lines, numbering }) =>
      !rest &&
      !lines[0]?.runs[0]?.angle &&
      (size >= 1.14 || (contrast >= 1 && first < FIRST_PIECES && size > 0.95)) &&
      !(isNoTitle(text) || isCaption(text) || isOuterMatter(text) || COVER_FORMULA.test(text)) &&
      !(numbering && !numbering.named && numbering.path[0] === 1),
  );
  const merit = ({ size, page, kind, text }: Candidate): number =>
    size * (page === firstPage ? 1 : 0.6) * (kind === "furniture" ? 0.7 : 1) * (estimateTokens(text) < 3 ? 0.7 : 1);
  const candidate = options.reduce<Candidate | undefined>((a, b) => (a && merit(a) >= merit(b) ? a : b), undefined);
  return candidate && { text: candidate.text, candidate };
}

/** "Acme Inc., Form 10-K, December 31, 2022": the largest line would not tell filings apart. */
function filingTitle(candidates: Candidate[], pieces: Piece[]): Title | undefined {
  const lines = pieces
    .slice(0, COVER_PIECES)
    .flatMap(
      ({ block, lines }) =>
        block.region?.table.rows.flatMap(({ cells }) => cells.map(({ text }) => text).filter(Boolean)) ??
        lines.map(({ text }) => text),
    );
  const form = lines.find((text) => /^form\s+\d{1,2}-[A-Z](?:\/A)?$/i.test(text));
  const candidate = form && candidates.find(({ text }) => text.includes(form));
  if (!candidate) return undefined;
  const nameAt = lines.findIndex((text) => NAME_LABEL.test(text));
  const isName = (text: string): boolean => /\p{L}{2}/u.test(text) && !/^commission|^\(/i.test(text);
  const printed = [lines[nameAt - 1], lines[nameAt]].map((text = "") => text.replace(NAME_LABEL, "").trim());
  const name =
    printed.findLast(isName)?.replace(/^.*file (?:number|no\.?):? [\d-]+ /i, "") ??
    lines.find((text) => COMPANY.test(text));
  const period =
    /(?:for the (?:fiscal year|quarterly period) ended|date of report[^:]{0,45}:?)\s*(\p{L}+ \d{1,2} ?, ?\d{4})/iu.exec(
      lines.join(" "),
    )?.[1];
  return { text: [name, form, period].filter(Boolean).join(", "), candidate };
}

/** Authors, addresses and dates stand out under a title as headings do, but head nothing. */
export function withoutFrontMatter(
  headings: Candidate[],
  title: Title | undefined,
  known: Set<Candidate>,
  pieces: Piece[],
): Candidate[] {
  if (!title) return headings;
  const { page, last } = title.candidate;
  const prose = pieces.findIndex(
    ({ block, text }, index) =>
      index > last &&
      (block.page > page || estimateTokens(text) >= PROSE_TOKENS || block.kind === "list" || block.kind === "table"),
  );
  const usedLater = new Set(headings.filter(({ first }) => first > prose).map(({ look }) => look));
  return headings.filter((heading) => {
    const { first, numbering, text, look } = heading;
    if (heading === title.candidate || heading.page !== page || first > prose || known.has(heading)) return true;
    const opensProse = heading.last + 1 === prose && pieces[prose]?.block.page === page;
    return isOuterMatter(text) || (numbering && numbering.mark !== "") || usedLater.has(look) || opensProse;
  });
}
