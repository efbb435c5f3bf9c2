import type { RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";

/** A narrow window stacks the panes, so one is scrolled to whenever `cause` is a new one. Side by side, nothing moves. */
export function useRevealed(cause: unknown): RefObject<HTMLElement | null> {
  const pane = useRef<HTMLElement>(null);
  useEffect(() => {
    if (cause !== undefined) pane.current?.scrollIntoView({ block: "nearest" });
  }, [cause]);
  return pane;
}
