import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  /** What a screen reader calls it, where the label does not say. */
  name?: string;
  onOpen?(): void;
  children: ComponentChildren;
}

/** Links under a button. It closes on Escape, on a choice, and when the user turns to something else. */
export function Menu({ label, name, onOpen, children }: Props): VNode {
  const menu = useRef<HTMLDetailsElement>(null);

  useEffect(() => {
    const listening = new AbortController();
    function close(event: Event): void {
      const { current } = menu;
      if (!current?.open) return;
      const target = event.target instanceof Element ? event.target : undefined;
      const isInside = target !== undefined && current.contains(target);
      const isEscape = event instanceof KeyboardEvent && event.key === "Escape";
      const isChoice = event.type === "submit" || (event.type === "click" && target?.closest("a"));
      if (isInside && !isEscape && !isChoice) return;
      current.open = false;
      if (isInside) current.querySelector("summary")?.focus();
    }
    for (const type of ["click", "focusin", "keydown", "submit"]) addEventListener(type, close, listening);
    return () => listening.abort();
  }, []);

  return (
    <details class="menu" ref={menu} onToggle={({ currentTarget }) => currentTarget.open && onOpen?.()}>
      <summary class="button" aria-label={name}>
        <span class="clipped">{label}</span>
      </summary>
      <div class="menu-items">{children}</div>
    </details>
  );
}
