import type { VNode } from "preact";
import { counted } from "../ui/format.ts";
import { Notice, Problem } from "../ui/notice.tsx";
import type { Upload } from "./use-upload.ts";

export function UploadStatus({ upload: { isBusy, error, sent, jobLink } }: { upload: Upload }): VNode {
  if (jobLink) {
    return (
      <Notice tone="good">
        {counted(sent.files, "file")} arrived. <a href={jobLink}>Watch the ingest</a>
      </Notice>
    );
  }
  if (!isBusy) return <Problem error={error && { message: `The upload failed: ${error.message}` }} />;
  return (
    <label class="notice busy sending">
      {sent.files ? `${sent.share < 1 ? "Sending" : "Storing"} ${counted(sent.files, "file")}…` : "Listing the files…"}
      <progress value={sent.share} />
    </label>
  );
}
