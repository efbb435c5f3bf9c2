import type { VNode } from "preact";
import { useRef } from "preact/hooks";

interface Props {
  label: string;
  picks: "file" | "files" | "folder";
  isPrimary?: boolean;
  onPick(files: File[]): void;
}

export function FileButton({ label, picks, isPrimary, onPick }: Props): VNode {
  const input = useRef<HTMLInputElement>(null);
  function picked({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    const files = [...(currentTarget.files ?? [])];
    // Otherwise the same file could not be picked again.
    currentTarget.value = "";
    onPick(files);
  }
  function open(): void {
    if (!input.current) return;
    input.current.webkitdirectory = picks === "folder";
    input.current.click();
  }
  return (
    <>
      <button type="button" class={isPrimary ? "primary" : undefined} onClick={open}>
        {label}
      </button>
      <input ref={input} type="file" hidden multiple={picks !== "file"} onChange={picked} />
    </>
  );
}
