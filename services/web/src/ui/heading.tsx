import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

/** A view's title. It takes the focus as the view opens, as a new page would, unless a field already has it. */
export function Heading({ children: title }: { children: string }): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (!document.activeElement?.closest("main")) heading.current?.focus({ preventScroll: true });
  }, []);
  useEffect(() => {
    document.title = `${title} · deepread`;
  }, [title]);
  return (
    <h1 ref={heading} tabIndex={-1} dir="auto">
      {title}
    </h1>
  );
}
