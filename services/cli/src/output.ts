import { once } from "node:events";

export interface OutputOptions {
  json?: boolean;
}

/** Documents and file names may hold escape sequences, which a terminal would obey. */
export const forTerminal = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "\ufffd");

async function writeLine(stream: NodeJS.WriteStream, text: string): Promise<void> {
  const line = text.endsWith("\n") ? text : `${text}\n`;
  if (!stream.write(stream.isTTY ? forTerminal(line) : line)) await once(stream, "drain");
}

/** A result. */
export const print = (text: string): Promise<void> => writeLine(process.stdout, text);

/** Progress, warnings and errors. */
export const tell = (text: string): void => void writeLine(process.stderr, text);

export const printResult = ({ json }: OutputOptions, value: unknown, render: () => string): Promise<void> =>
  print(json ? JSON.stringify(value, null, 2) : render());

export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Aligns all columns but the last, which may be long. */
export function columns(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, cell.length);
    });
  }
  const pad = (cell: string, column: number): string => cell.replace(/\s+/g, " ").padEnd(widths[column] ?? 0);
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
