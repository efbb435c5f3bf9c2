import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { loadDocuments } from "../api/server.ts";
import { useLoaded } from "../api/use-loaded.ts";
import { counted } from "../ui/format.ts";
import { Problem } from "../ui/notice.tsx";

/** More than a browser shows without scrolling; typing narrows them. */
const SUGGESTIONS = 50;

interface Props {
  corpus: string;
  /** Their ids. With none, all documents are meant. */
  chosen: string[];
  onChange(chosen: string[]): void;
}

export function DocumentPicker({ corpus, chosen, onChange }: Props): VNode {
  const { value: loaded, error } = useLoaded(corpus, () => loadDocuments(corpus));
  const documents = loaded ?? [];
  const [typed, setTyped] = useState("");
  const list = useId();
  const field = useRef<HTMLInputElement>(null);
  // Half a name must not be taken to mean all documents.
  useLayoutEffect(
    () => field.current?.setCustomValidity(typed ? "Choose a document, or clear this field." : ""),
    [typed],
  );
  const nameOf = (docId: string): string => documents.find(({ doc_id }) => doc_id === docId)?.name ?? docId;
  const offered = documents.filter(
    ({ doc_id, name }) => !chosen.includes(doc_id) && name.toLowerCase().includes(typed.toLowerCase()),
  );

  function choose(docId: string): void {
    onChange([...new Set([...chosen, docId])]);
    setTyped("");
  }
  function leaveOut(docId: string): void {
    onChange(chosen.filter((other) => other !== docId));
    field.current?.focus();
  }
  function changed(text: string): void {
    const [named, ...longer] = documents.filter(({ name }) => name.startsWith(text));
    if (named?.name === text && longer.length === 0) choose(named.doc_id);
    else setTyped(text);
  }
  function pressed(event: KeyboardEvent): void {
    if (event.key !== "Enter" || !typed) return;
    event.preventDefault();
    const best = offered.find(({ name }) => name === typed) ?? offered[0];
    if (best) choose(best.doc_id);
  }

  const all = loaded ? `All of ${counted(loaded.length, "document")}` : "All documents";
  return (
    <div class="picker">
      {chosen.map((docId) => (
        <button
          key={docId}
          type="button"
          class="chip"
          aria-label={`Leave out ${nameOf(docId)}`}
          onClick={() => leaveOut(docId)}
        >
          {nameOf(docId)} ✕
        </button>
      ))}
      <input
        list={list}
        aria-label="Only these documents"
        placeholder={chosen.length ? "Add another" : `${all}, or type a name`}
        value={typed}
        ref={field}
        onInput={({ currentTarget }) => changed(currentTarget.value)}
        onKeyDown={pressed}
      />
      <datalist id={list}>
        {offered.slice(0, SUGGESTIONS).map(({ doc_id, name }) => (
          <option key={doc_id} value={name} />
        ))}
      </datalist>
      <Problem error={error} />
    </div>
  );
}
