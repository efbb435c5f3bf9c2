import type { DocumentTree } from "@deepread/core";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { destinationOf, type Focus } from "./focus.ts";
import { Page } from "./page.tsx";

const GAP = 16;
/** Wider than this, a page's image would be enlarged and blur. */
const WIDEST_FIT = 1000;
/** The page under this line of the view, as a share of its height, is the one being read. A highlight is put there too. */
const READING_LINE = 0.25;

interface Props {
  corpus: string;
  tree: DocumentTree;
  focus: Focus;
  zoom: number;
  onPage(page: number, byReader: boolean): void;
}

/** All pages in one scroll. Only those in or next to the view are in the DOM. */
export function Pages({ corpus, tree, focus, zoom, onPage }: Props): VNode {
  const scroller = useRef<HTMLElement>(null);
  const [view, setView] = useState({ width: 0, height: 0 });
  const [scrollTop, setScrollTop] = useState(0);
  /** Where the reader has scrolled to, as a share of the whole; undefined while the focus decides. */
  const readerShare = useRef<number | undefined>(undefined);
  const placedAt = useRef(0);

  const width = Math.max(0, Math.min(view.width - 2 * GAP, WIDEST_FIT)) * zoom;
  /** The top of each page, and then the end of the last. */
  const tops = useMemo(() => {
    let top = GAP;
    return [GAP, ...tree.page_sizes.map((size) => (top += Math.round((width * size.height) / size.width) + GAP))];
  }, [tree, width]);
  const whole = tops.at(-1) ?? 0;
  const topOf = (page: number): number => tops[page - 1] ?? 0;
  const pageAt = (y: number): number =>
    Math.min(Math.max(tops.findLastIndex((top) => top <= y) + 1, 1), tree.page_count);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const observer = new ResizeObserver(() => setView({ width: element.clientWidth, height: element.clientHeight }));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    readerShare.current = undefined;
  }, [focus]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || width === 0) return;
    if (readerShare.current === undefined) {
      const { page, box } = destinationOf(tree, focus);
      const scale = width / (tree.page_sizes[page - 1]?.width ?? 1);
      const height = box ? (box.y1 - box.y0) * scale : 0;
      // A tall paragraph gives up the room above it.
      const above = Math.max(GAP, Math.min(view.height * READING_LINE, (view.height - height) / 2));
      element.scrollTop = topOf(page) + Math.max(-GAP, (box?.y0 ?? 0) * scale - above);
      element.scrollLeft = box ? box.x0 * scale - GAP : 0;
      onPage(page, false);
    } else element.scrollTop = readerShare.current * whole;
    placedAt.current = element.scrollTop;
    setScrollTop(element.scrollTop);
  }, [focus, width]);

  function scrolled({ currentTarget: { scrollTop: top } }: { currentTarget: HTMLElement }): void {
    if (top === placedAt.current) return;
    const line = view.height * READING_LINE;
    const isNewPage = readerShare.current === undefined || pageAt(top + line) !== pageAt(placedAt.current + line);
    [placedAt.current, readerShare.current] = [top, top / whole];
    setScrollTop(top);
    if (isNewPage) onPage(pageAt(top + line), true);
  }

  const [first, last] = [pageAt(scrollTop), pageAt(scrollTop + view.height)];
  const near = Array.from({ length: last - first + 3 }, (_, at) => first - 1 + at);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls only what has the focus
    <section class="pages" ref={scroller} aria-label="Pages" tabIndex={0} onScroll={scrolled}>
      <div style={{ width: `${width}px`, height: `${whole}px` }}>
        {near
          .filter((page) => width > 0 && page >= 1 && page <= tree.page_count)
          .map((page) => (
            <div key={page} style={{ top: `${topOf(page)}px`, height: `${topOf(page + 1) - topOf(page) - GAP}px` }}>
              <Page corpus={corpus} tree={tree} page={page} focus={focus} isInView={page >= first && page <= last} />
            </div>
          ))}
      </div>
    </section>
  );
}
