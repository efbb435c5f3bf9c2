import type { ComponentChildren, VNode } from "preact";

export type Tone = "good" | "warn" | "bad" | "busy" | "plain";

export function Notice({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export const Problem = ({ error }: { error: { message: string } | null | undefined }): VNode | null =>
  error ? <Notice tone="bad">{error.message}</Notice> : null;

/** Stands in for what has not been loaded. */
export const Awaiting = ({ error }: { error: Error | undefined }): VNode => (
  <div class="awaiting">{error ? <Problem error={error} /> : <span role="status">Loading…</span>}</div>
);

export const Badge = ({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode => (
  <span class={`badge ${tone}`}>{children}</span>
);
