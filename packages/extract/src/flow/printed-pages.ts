import type { FlowItem } from "@deepread/core";

/** How many items from the top or the bottom of a page a running header or footer may be. */
const MARGIN_ITEMS = 3;
const MAX_RUNNING_LENGTH = 120;
const MIN_REPEATS = 3;
/** Headers may alternate between odd and even pages, and skip the cover and the exhibits. */
const MIN_SHARE_OF_PAGES = 0.3;
const PAGE_NUMBER = /^(page )?[-–— ]*([A-Z]-)?(\d{1,4}|[ivx]{1,5})[-–— ]*(of \d+)?$/i;

/** "Chapter 2" at the top of its page repeats like a numbered footer, but only on a few of the pages. */
const patternOf = ({ text }: FlowItem): string => (PAGE_NUMBER.test(text) ? "" : text.replace(/\d+/g, "0"));

/** The page numbers, running headers and footers among the items of each page. */
export function findFurniture(pages: FlowItem[][]): Set<FlowItem> {
  const marginal = pages.flatMap((items) =>
    items.filter(({ kind, text }, index) => {
      const fromEdge = Math.min(index, items.length - 1 - index);
      const mayRun = kind !== "heading" || !/\d/.test(text);
      return (
        mayRun &&
        fromEdge < MARGIN_ITEMS &&
        text.length <= MAX_RUNNING_LENGTH &&
        !/[\p{Ll}][.:]$/u.test(text.replace(/\b(Inc|Corp|Ltd|Co)\.$/, ""))
      );
    }),
  );
  const least = Math.max(MIN_REPEATS, pages.length * MIN_SHARE_OF_PAGES);
  const repeating = new Set(
    [...Map.groupBy(marginal, patternOf).values()].filter(({ length }) => length >= least).flat(),
  );
  // Furniture lies outside all content.
  const outermost = (items: FlowItem[]): FlowItem[] => {
    const inner = items.findIndex((item) => !repeating.has(item));
    return inner < 0 ? [] : items.slice(0, inner);
  };
  return new Set(pages.flatMap((items) => [...outermost(items), ...outermost(items.toReversed())]));
}

/** Joins the halves of each sentence that a page break parted. */
export function joinAcrossPages(items: FlowItem[]): FlowItem[] {
  let open: FlowItem | undefined;
  return items.filter((item) => {
    if (item.kind === "furniture") return true;
    const goesOn = item.kind === "text" && /^\p{Ll}/u.test(item.text) && item.pages[0] !== open?.pages.at(-1);
    if (open && goesOn && /[\p{L}\d,;]$/u.test(open.text.slice(-2))) {
      open.text += ` ${item.text}`;
      open.pages.push(...item.pages);
      return false;
    }
    open = item.kind === "text" ? item : undefined;
    return true;
  });
}
