import { type Bookmark, unionOf } from "@deepread/core";
import type { Block, LaidOutPage, Line, OutlinedBlock } from "../layout/model.ts";
import { type Candidate, findCandidates } from "./candidates.ts";
import { readContents } from "./contents.ts";
import { levelsFromBookmarks, spreadLevels, taggedHeadings } from "./declared-levels.ts";
import { doubtAbout } from "./doubt.ts";
import { levelsOfFiling, withoutFormLines } from "./filing.ts";
import { chooseTitle, findTitle, withoutFrontMatter } from "./front-matter.ts";
import { evenOutLooks } from "./looks.ts";
import { nest } from "./nest.ts";
import { joinLines, type Piece, piecesOf } from "./pieces.ts";
import { withoutRepeats, withStrayHeaders } from "./repeats.ts";
import { selectHeadings } from "./select.ts";
import { Typography } from "./type-style.ts";

export interface Outline {
  blocks: OutlinedBlock[];
  /** Empty when the first pages show none. */
  title: string;
  /** Why the tree may not be the author's. */
  doubt: string | null;
}

/** Tells the headings from the other blocks, and gives each its level. */
export function outlineBlocks(laidOut: LaidOutPage[], bookmarks: Bookmark[], declaredTitle = ""): Outline {
  const pages = withStrayHeaders(laidOut);
  const typography = new Typography(pages);
  const pieces = piecesOf(pages, typography);
  const all = findCandidates(pieces, pages, typography);
  const contents = readContents(pages, all);
  const candidates = all.filter((candidate) => !contents.entries.has(candidate));

  const filing = levelsOfFiling(candidates, pieces);
  const levels = filing.size > 0 ? filing : levelsFromBookmarks(bookmarks, candidates);
  const known = new Set([...levels.keys(), ...contents.listed.keys(), ...taggedHeadings(candidates)]);
  const around = { pieces, starts: new Map(all.map((candidate) => [candidate.first, candidate])) };
  const chosen = selectHeadings(candidates, known, around);
  const title = findTitle(candidates, chosen, pieces);
  const selected = withoutFormLines(
    candidates.filter((candidate) => chosen.has(candidate)),
    filing,
    title?.candidate,
  );
  const headings = withoutRepeats(withoutFrontMatter(selected, title, known, pieces), known, pieces);

  headings.forEach((heading, index) => {
    heading.pin = levels.get(heading) || undefined;
    heading.listing = contents.listed.get(heading);
    heading.stacked = headings[index - 1]?.last === heading.first - 1 && !headings[index - 1]?.rest;
    heading.isTitle = heading === title?.candidate && !title.hasFellows && !known.has(heading);
  });
  evenOutLooks(headings);
  if (filing.size === 0) spreadLevels(headings);
  const depths = nest(headings);
  return {
    blocks: rebuild(pieces, new Map(headings.map((heading, index) => [heading.first, [heading, depths[index] ?? 1]]))),
    title: chooseTitle(title, declaredTitle),
    doubt: doubtAbout(headings, known, contents, pages),
  };
}

/** The pieces as blocks again, with the headings taken out of them. */
function rebuild(pieces: Piece[], headings: Map<number, [Candidate, number]>): OutlinedBlock[] {
  const blocks: OutlinedBlock[] = [];
  let open: { block: Block; lines: Line[]; isCut: boolean } | undefined;
  const close = (): void => {
    if (open)
      blocks.push(
        open.isCut || open.lines.length < open.block.lines.length ? partOf(open.block, open.lines) : open.block,
      );
    open = undefined;
  };
  let taken = -1;
  pieces.forEach(({ block, lines }, index) => {
    if (index <= taken) return;
    const [heading, level = 1] = headings.get(index) ?? [];
    if (heading || open?.block !== block) close();
    if (heading) {
      const { text, page, x0, y0, x1, y1, rest } = heading;
      blocks.push({ kind: "heading", text, level, boxes: [{ page, x0, y0, x1, y1 }] });
      if (rest) open = { block, lines: [...rest], isCut: true };
      taken = heading.last;
    } else if (open) open.lines.push(...lines);
    else open = { block, lines: [...lines], isCut: false };
  });
  close();
  return blocks;
}

function partOf(block: Block, lines: Line[]): Block {
  const kind = block.kind === "list" && lines[0] !== block.lines[0] ? "text" : block.kind;
  return { ...block, ...unionOf(lines), kind, lines, text: joinLines(lines.map(({ text }) => text)) };
}
