import { type Damage, damageNotes } from "@deepread/core";
import type { VNode } from "preact";
import { linkHere } from "../shell/route.ts";
import { counted } from "../ui/format.ts";

/** A scan's least certain pages are the ones worth a look. */
const PAGES_OFFERED = 8;

export function DamageReport({ damage }: { damage: Damage }): VNode {
  const notes = damageNotes(damage);
  if (notes.length === 0) return <p class="damage good">✓ No damage found</p>;
  const doubtful = damage.ocr_pages
    .filter(({ confidence }) => confidence !== null)
    .sort((a, b) => (a.confidence ?? 0) - (b.confidence ?? 0));
  const pages = [...damage.unread_pages, ...doubtful].slice(0, PAGES_OFFERED);
  return (
    <details class="damage warn" open>
      <summary>Damage report: {counted(notes.length, "note")}</summary>
      <ul>
        {notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
      {pages.length > 0 && (
        <p class="row">
          Check first:
          {pages.map(({ page }) => (
            <a key={page} href={linkHere({ page, sec: undefined, para: undefined })}>
              p. {page}
            </a>
          ))}
        </p>
      )}
    </details>
  );
}
