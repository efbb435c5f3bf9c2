import { type FlowItem, type Paragraph, unionOf } from "@deepread/core";
import { joinTables } from "../tables/join-tables.ts";
import { type Joiner, joinerFor } from "./join-text.ts";
import { gatherLists } from "./lists.ts";
import { boxOf } from "./measures.ts";
import type { Block, OutlinedBlock } from "./model.ts";
import { haveSameSize } from "./paragraphs.ts";
import { BULLET, ENUMERATOR, endsMidPhrase, endsSentence, SECTION_NUMBER, startsLowerCase } from "./wording.ts";

/** A paragraph, with the blocks that it was set in. */
export interface Passage {
  paragraph: Paragraph;
  first: Block;
  last: Block;
}

/** Joins what columns, pages and floats have parted. What interrupted a paragraph follows it. */
export function assembleFlow(blocks: OutlinedBlock[]): FlowItem[] {
  const join = joinerFor(() =>
    blocks.flatMap((block) => ("lines" in block ? block.lines.map(({ text }) => text) : [])),
  );
  const flow: (FlowItem | Passage)[] = [];
  let body: Passage | undefined;
  let note: Passage | undefined;
  let isInterrupted = false;
  for (const item of joinTables(blocks)) {
    if (item.kind === "heading") {
      flow.push({ ...item, pages: [...new Set(item.boxes.map((box) => box.page))] });
      body = undefined;
    } else if (!("lines" in item)) {
      flow.push(item);
      isInterrupted = true;
    } else if (item.kind === "furniture" || item.kind === "figure") {
      flow.push({ kind: item.kind, text: item.text, pages: [item.page], boxes: [boxOf(item)] });
      isInterrupted ||= item.kind === "figure";
    } else if (item.kind === "footnote") {
      if (note && !/^[\d*†‡]/.test(item.text) && carriesOn(note.last, item, false)) extend(note, item, join);
      else {
        note = passageOf(item, item.kind);
        flow.push(note);
      }
    } else {
      if (body && carriesOn(body.last, item, isInterrupted)) extend(body, item, join);
      else {
        body = passageOf(item, item.kind);
        flow.push(body);
      }
      isInterrupted = false;
    }
  }
  return gatherLists(flow);
}

function passageOf(block: Block, kind: Paragraph["kind"]): Passage {
  const paragraph = { kind, text: block.text, pages: [block.page], boxes: [boxOf(block)] };
  return { paragraph, first: block, last: block };
}

const isBelow = (last: Block, next: Block): boolean => next.page === last.page && next.y0 > last.y0;

/** Whether `next` is the rest of the paragraph that `last` began. */
function carriesOn(last: Block, next: Block, isInterrupted: boolean): boolean {
  if (next.page > last.page + (isInterrupted ? 2 : 1)) return false;
  if (last.kind === "code" || next.kind === "code") {
    return last.kind === next.kind && !isInterrupted && !isBelow(last, next);
  }
  const [end, start] = [last.lines.at(-1), next.lines[0]];
  if (!end || !start || !last.endsFull || endsSentence(last.text)) return false;
  if (!haveSameSize(end, start, { isScanned: start.runs[0]?.font === "" })) return false;
  if (BULLET.test(next.text) || ENUMERATOR.test(next.text)) return false;
  if (startsLowerCase(next.text) || endsMidPhrase(last.text)) return true;

  // Without a sign in the words, only the end of a column is reason enough.
  if (isInterrupted || isBelow(last, next) || SECTION_NUMBER.test(next.text)) return false;
  const isIndented = start.x0 - (next.lines[1] ?? start).x0 > 0.6 * start.size;
  const isProse = last.text.length > 30 && !/\d$/.test(last.text);
  return isProse && !isIndented && end.runs.at(-1)?.bold === start.runs[0]?.bold;
}

function extend(passage: Passage, block: Block, join: Joiner): void {
  const { paragraph, last } = passage;
  paragraph.text = block.kind === "code" ? `${paragraph.text}\n${block.text}` : join(paragraph.text, block.text);
  if (block.page !== last.page) paragraph.pages.push(block.page);
  const box = paragraph.boxes.at(-1);
  if (box && block.page === last.page && block.column === last.column) Object.assign(box, unionOf([box, block]));
  else paragraph.boxes.push(boxOf(block));
  passage.last = block;
}
