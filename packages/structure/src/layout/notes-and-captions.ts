import { overlapX, overlapY, type Rect, unionOf } from "@deepread/core";
import { distanceBetween, maxBy, widthOf } from "./measures.ts";
import type { Block } from "./model.ts";
import { FIGURE_LABEL } from "./wording.ts";

/** Footnotes are set smaller than this share of the body. */
const FOOTNOTE_RATIO = 0.95;
/** In ems. */
const CAPTION_REACH = 4;
const NOTE_MARK = /^(?:\d{1,3}(?![\d.,%)])\s?\S|\d{1,3}\.\s|[*∗†‡§¶⋆①-⑳]|[¹²³⁴-⁹])/u;

const sizeOf = (block: Block): number => block.lines[0]?.size ?? 0;

/** Marks the small print at the foot of each column, from its rule or its first mark down, and moves it to the end. */
export function withFootnotesLast(blocks: Block[], rules: Rect[], em: number): Block[] {
  const isSmall = (block: Block): boolean =>
    block.kind !== "table" && block.kind !== "figure" && sizeOf(block) < FOOTNOTE_RATIO * em;
  const body = blocks.filter((block) => !isSmall(block) && !opensWithRaisedMark(block));
  const isAtFoot = (block: Block): boolean =>
    !body.includes(block) &&
    body.some((other) => other.y0 < block.y0) &&
    !body.some((other) => other.y1 > block.y1 && overlapX(other, block) > 0);
  const notes = new Set<Block>();
  blocks.forEach((block, index) => {
    if (block.kind === "code" || !isAtFoot(block)) return;
    const previous = blocks[index - 1];
    const followsNote = previous !== undefined && notes.has(previous) && previous.y0 < block.y0;
    // The notes of a table or a figure stay with it.
    if (previous && previous.kind === "table" && block.y0 - previous.y1 < 2 * em && block.y0 > previous.y0) return;
    const isMarked = NOTE_MARK.test(block.lines[0]?.text ?? "") || opensWithRaisedMark(block);
    if (followsNote || isUnderNoteRule(block, rules, em) || (isMarked && !isSmallText(previous, block)))
      notes.add(block);
  });
  const footnotes = [...notes].map((block): Block => ({ ...block, kind: "footnote" }));
  return [...blocks.filter((block) => !notes.has(block)), ...footnotes];
}

/** A list of references is small and numbered too, but it follows text of its own size closely. */
const isSmallText = (previous: Block | undefined, block: Block): boolean =>
  previous !== undefined &&
  sizeOf(previous) === sizeOf(block) &&
  NOTE_MARK.test(previous.lines[0]?.text ?? "") &&
  overlapX(previous, block) > 0;

function opensWithRaisedMark({ lines: [line] }: Block): boolean {
  const mark = line?.runs[0];
  if (!line || !mark || !/^[\d*†‡]{1,3}$/.test(mark.text)) return false;
  return mark.size < 0.85 * line.size && line.baseline - mark.baseline > 0.15 * line.size;
}

const isUnderNoteRule = (block: Block, rules: Rect[], em: number): boolean =>
  rules.some(
    (rule) =>
      rule.y0 <= block.y0 + 1 &&
      block.y0 - rule.y1 < 1.5 * em &&
      Math.abs(rule.x0 - block.column.x0) < em &&
      widthOf(rule) > 3 * em &&
      widthOf(rule) < 0.6 * widthOf(block.column),
  );

/** Gives each caption to the figure beside it. A picture with neither caption nor labels has nothing to read, and goes. */
export function withCaptionsAttached(blocks: Block[], em: number): Block[] {
  const uncaptioned = new Set(blocks.filter((block) => block.kind === "figure"));
  const replaced = new Map<Block, Block[]>();
  for (const caption of blocks.filter(isCaption)) {
    const beside = [...uncaptioned].filter((each) => overlapX(each, caption) > 0 || overlapY(each, caption) > 0);
    const figure = maxBy(beside, (each) => -distanceBetween(each, caption));
    if (!figure || distanceBetween(figure, caption) > CAPTION_REACH * em) {
      replaced.set(caption, [{ ...caption, kind: "figure" }]);
      continue;
    }
    uncaptioned.delete(figure);
    const parts = caption.y0 < figure.y0 ? [caption, figure] : [figure, caption];
    const text = parts.flatMap((part) => part.text || []).join("\n");
    replaced.set(figure, []);
    replaced.set(caption, [{ ...figure, ...unionOf(parts), text, lines: parts.flatMap((part) => part.lines) }]);
  }
  return blocks
    .flatMap((block) => replaced.get(block) ?? block)
    .filter((block) => block.kind !== "figure" || block.text !== "");
}

/** "Figure 3 shows" opens a paragraph, and "Figure 3 ..... 12" is an entry in a list of figures. */
function isCaption({ kind, text }: Block): boolean {
  const label = kind === "text" && FIGURE_LABEL.exec(text)?.[0];
  return (
    Boolean(label) && !/^\s*(?:[,)\p{Ll}]|所示|是|为|中|给出|显示)|(?:\.\s?){5}/u.test(text.slice(String(label).length))
  );
}
