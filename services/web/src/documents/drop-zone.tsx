import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { FileButton } from "../ui/file-button.tsx";
import { droppedFiles, pickedFiles } from "./picked-files.ts";
import type { Upload } from "./use-upload.ts";

interface Props {
  corpus: string;
  upload: Upload;
  isFirst: boolean;
}

/** Takes files that are dropped anywhere in the window. */
export function DropZone({ corpus, upload: { isBusy, send }, isFirst }: Props): VNode {
  const [isOver, setOver] = useState(false);
  const [password, setPassword] = useState("");

  useEffect(() => {
    const listening = new AbortController();
    function dragged(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.dataTransfer.dropEffect = isBusy ? "none" : "copy";
      setOver(event.type === "dragover" && !isBusy);
      if (event.type === "drop") send(corpus, droppedFiles(event.dataTransfer), password);
    }
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, dragged, listening);
    return () => listening.abort();
  }, [password, isBusy]);

  const picked = (files: File[]): void => send(corpus, pickedFiles(files), password);
  return (
    <section class="drop-zone" aria-label="Add documents" data-over={isOver} data-first={isFirst} inert={isBusy}>
      <p>
        <strong>Drop files or a folder here.</strong> PDFs, scans, Office files, HTML, Markdown or ZIP archives.
      </p>
      <div class="row">
        <input
          type="password"
          autocomplete="new-password"
          aria-label="Password of encrypted PDFs"
          placeholder="PDF password, if any"
          value={password}
          onInput={({ currentTarget }) => setPassword(currentTarget.value)}
        />
        <FileButton label="Add files" picks="files" isPrimary onPick={picked} />
        <FileButton label="Add a folder" picks="folder" onPick={picked} />
      </div>
    </section>
  );
}
