import { type Answer, type Citation, formatCoordinate, type Outcome, pageRanges } from "@deepread/core";
import { plural } from "../output.ts";

const CAUTIONS: Partial<Record<Outcome, string>> = {
  unsupported: "Unsupported: no citation in this answer could be verified.",
  budget_exhausted: "The budget ran out: this is the best answer so far.",
};

function citationLine(citation: Citation): string {
  const { doc_name, pages, quote, verified } = citation;
  const place = pages.length ? `${doc_name}, p. ${pageRanges(pages)}` : doc_name;
  return `  ${verified ? "verified  " : "UNVERIFIED"} ${formatCoordinate(citation)} ${place}${quote ? `: "${quote}"` : ""}`;
}

export function renderAnswer({
  outcome,
  answer,
  value,
  citations,
  figures = [],
  warnings = [],
  usage,
}: Answer): string {
  // Evidence already shows each paragraph with its place.
  const cited = outcome === "evidence_only" ? [] : citations.map(citationLine);
  const flags = figures.map(({ figure, status, derivation }) =>
    status === "derived"
      ? `${figure} is derived${derivation ? `: ${derivation}` : ""}`
      : `${figure} stands in nothing that was read`,
  );
  const blocks = [
    CAUTIONS[outcome],
    answer,
    value !== null && `Value: ${JSON.stringify(value)}`,
    cited.length > 0 && ["Citations:", ...cited].join("\n"),
    [...flags, ...warnings].map((line) => `Note: ${line}`).join("\n"),
    usage.rounds > 0 &&
      `${outcome} in ${plural(usage.rounds, "round")}, ${plural(usage.input_tokens + usage.output_tokens, "token")}`,
  ];
  return blocks.filter(Boolean).join("\n\n");
}
