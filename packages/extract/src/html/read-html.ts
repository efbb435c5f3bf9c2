import { type Content, Flow } from "../flow/flow.ts";
import { childOf, type Element, textOf } from "../markup/element.ts";
import { parseHtml } from "../markup/parse-html.ts";
import { decodeText } from "../text/decode.ts";
import { applyClassStyles } from "./class-styles.ts";
import { addHtml } from "./html-flow.ts";
import { withoutNavigation } from "./navigation.ts";

/** Browsers look at 1,024 bytes, but saved pages often put more before their declaration. */
const DECLARATION_BYTES = 8192;

export function decodeHtml(bytes: Uint8Array): { page: Element; warnings: string[] } {
  const head = Buffer.from(bytes.subarray(0, DECLARATION_BYTES)).toString("latin1");
  const declared = /<(?:meta|\?xml)[^<>]*(?:charset|encoding)\s*=\s*["']?([\w-]+)/i.exec(head)?.[1];
  const { text, warnings } = decodeText(bytes, declared);
  return { page: parseHtml(text), warnings };
}

export function addPage(flow: Flow, page: Element): void {
  applyClassStyles(page);
  addHtml(flow, withoutNavigation(page));
}

export function readHtml(bytes: Uint8Array): Content {
  const { page, warnings } = decodeHtml(bytes);
  const flow = new Flow();
  addPage(flow, page);
  return flow.toContent({ title: textOf(childOf(page, "html", "head", "title")), warnings });
}
