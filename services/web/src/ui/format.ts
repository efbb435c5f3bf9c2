import { pageRanges } from "@deepread/core";

/** Every digit that a value has; a year is written without a separator. */
export const exact = (value: number): string =>
  value.toLocaleString("en", { maximumSignificantDigits: 15, useGrouping: Math.abs(value) >= 10_000 });

export const rounded = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });

export const grouped = (value: number): string => value.toLocaleString("en");

export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export const pagesLabel = (pages: number[]): string => (pages.length ? `p. ${pageRanges(pages)}` : "");

export const dotted = (...parts: (string | false | null | undefined | 0)[]): string =>
  parts.filter(Boolean).join(" · ");

export const moment = (iso: string): string =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function duration(seconds: number): string {
  if (seconds < 120) return `${rounded(seconds)} s`;
  return seconds < 7200 ? `${rounded(seconds / 60)} min` : `${rounded(seconds / 3600)} h`;
}

export function valueLabel(value: unknown): string {
  if (typeof value === "number") return exact(value);
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (Array.isArray(value)) return value.length ? value.map(valueLabel).join("; ") : "None";
  return typeof value === "string" ? value : JSON.stringify(value);
}
