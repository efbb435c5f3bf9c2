import { DeepreadError } from "@deepread/core";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type NamedFile, upload } from "../api/upload.ts";
import { useAction } from "../api/use-action.ts";
import { goTo, linkTo } from "../shell/route.ts";
import { FileButton } from "../ui/file-button.tsx";
import { counted } from "../ui/format.ts";
import { Problem } from "../ui/notice.tsx";
import { droppedFiles, pickedFiles } from "./picked-files.ts";

/** Takes files that are dropped anywhere in the window, and goes to their job. */
export function DropZone({ corpus, isFirst }: { corpus: string; isFirst: boolean }): VNode {
  const { isBusy, error, run } = useAction();
  const [isOver, setOver] = useState(false);
  const [password, setPassword] = useState("");
  const [sent, setSent] = useState({ files: 0, share: 0 });

  function send(found: NamedFile[] | Promise<NamedFile[]>): void {
    run(async () => {
      const files = await found;
      if (files.length === 0) throw new DeepreadError("invalid_request", "There is no file in that.");
      const onProgress = (share: number): void => setSent({ files: files.length, share });
      onProgress(0);
      const job = await upload(corpus, files, { password, onProgress });
      goTo(linkTo(corpus, "jobs", job.id));
    });
  }

  useEffect(() => {
    const listening = new AbortController();
    function dragged(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.dataTransfer.dropEffect = isBusy ? "none" : "copy";
      setOver(event.type === "dragover" && !isBusy);
      if (event.type === "drop") send(droppedFiles(event.dataTransfer));
    }
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, dragged, listening);
    // Leaving the page would end the upload.
    if (isBusy) addEventListener("beforeunload", (event) => event.preventDefault(), listening);
    return () => listening.abort();
  }, [password, isBusy]);

  return (
    <>
      <section class="drop-zone" aria-label="Add documents" data-over={isOver} data-first={isFirst}>
        {isBusy ? (
          <label class="sending">
            {sent.share < 1 ? "Sending" : "Storing"} {counted(sent.files, "file")}…
            <progress value={sent.share} />
          </label>
        ) : (
          <>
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
              <FileButton label="Add files" picks="files" isPrimary onPick={(files) => send(pickedFiles(files))} />
              <FileButton label="Add a folder" picks="folder" onPick={(files) => send(pickedFiles(files))} />
            </div>
          </>
        )}
      </section>
      <Problem error={error} />
    </>
  );
}
