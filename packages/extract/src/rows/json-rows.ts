import { DeepreadError, messageOf } from "@deepread/core";
import type { Row } from "./read-rows.ts";
import { cellValue, columnName, type KeyColumn, keyAmong } from "./table-rows.ts";

function rowOf(value: unknown, row: number, key: KeyColumn): Row {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    return { row, error: `it is not a JSON object with "${key[0]}"` };
  }
  const found = keyAmong(Object.keys(value), key);
  const entries = Object.entries(value)
    .filter(([, member]) => member !== null)
    .map(([name, member]) => [
      columnName(name) === found ? key[0] : columnName(name),
      typeof member === "string" ? cellValue(member) : member,
    ]);
  return { row, values: Object.fromEntries(entries) };
}

/** Integers beyond 2^53, as ids often are, stay text: as numbers they would change their last digits. */
const keepLongIntegers = (_key: string, value: unknown, context?: { source?: string }): unknown =>
  typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(context?.source ?? "")
    ? context?.source
    : value;

function parse(json: string): { value: unknown } | { error: string } {
  try {
    return { value: JSON.parse(json, keepLongIntegers) };
  } catch (error) {
    return { error: `it is not valid JSON: ${messageOf(error)}` };
  }
}

/** JSON lines, numbered by line. An array, or objects that each spread over several lines, are read too. */
export function jsonRows(text: string, key: KeyColumn): Row[] {
  if (/^\s*\[/.test(text)) {
    const whole = parse(text);
    if ("value" in whole && Array.isArray(whole.value)) return whole.value.map((each, at) => rowOf(each, at + 1, key));
    if ("error" in whole && /^\s*\[\s*(\{|$)/.test(text)) throw new DeepreadError("invalid_request", whole.error);
  }
  const rows: Row[] = [];
  const lines = text.split("\n");
  for (let index = 0; index < lines.length; index++) {
    const first = index;
    if (/^\s*(#|\/\/|$)/.test(lines[index] ?? "")) continue;
    if (lines[index]?.trimEnd() === "{") {
      while (/^\s/.test(lines[index + 1] ?? "")) index++;
      if (lines[index + 1]?.startsWith("}")) index++;
    }
    const json = lines.slice(first, index + 1).join("\n");
    const parsed = parse(json.trim().replace(/,$/, ""));
    rows.push("error" in parsed ? { row: first + 1, ...parsed } : rowOf(parsed.value, first + 1, key));
  }
  return rows;
}
