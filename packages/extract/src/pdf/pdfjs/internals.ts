/** The classes within unpdf's build of pdf.js that we make faster. It does not export them, so a line is added as it loads. */

import { hash } from "node:crypto";
import { registerHooks } from "node:module";
import { getResolvedPDFJS } from "unpdf";

export interface ByteStream {
  getBytes(): Uint8Array;
  reset(): void;
}

export interface Operation {
  fn: number;
  args: unknown[] | null;
}

/** Reads a content stream's operations, and follows those that save, restore and transform the state. */
export interface Preprocessor {
  parser: unknown;
  read(operation: Operation): boolean;
  preprocessCommand(operator: number, operands: unknown[] | null): void;
}

export interface OperatorSpec {
  id: number;
  numArgs: number;
  variableArgs: boolean;
}

export interface PreprocessorClass {
  new (stream: ByteStream, xref: unknown, stateManager?: unknown): Preprocessor;
  /** Null for the beginnings of longer names. */
  opMap: Record<string, OperatorSpec | null>;
}

export interface EvalState {
  pathBuffer: number[];
  pathMinMax: Float32Array;
  clone(options?: { newPath?: boolean }): EvalState;
}

export interface DecodeStream {
  stream: ByteStream & { isAsync: boolean };
  asyncGetBytesFromDecompressionStream(
    format: string,
  ): Promise<{ decompressed: Uint8Array | null; compressed: Uint8Array }>;
}

export interface Internals {
  Name: { get(name: string): unknown };
  Dict: new (xref: unknown) => { set(key: string, value: unknown): void };
  /** The bytes must begin their buffer, since pdf.js cuts inline images out of the buffer itself. */
  Stream: new (
    bytes: Uint8Array,
  ) => ByteStream;
  StreamsSequenceStream: new (...parts: never[]) => ByteStream;
  DecodeStream: { prototype: DecodeStream };
  EvalState: { new (): EvalState; prototype: EvalState };
  OperatorList: { prototype: object };
  FontFaceObject: { prototype: { createFontFaceRule(): string | null } };
  Preprocessor: PreprocessorClass;
  usePreprocessor(replacement: PreprocessorClass): void;
}

/** The short names are the minifier's, so they hold only for the build whose hash follows. */
const EXPORT = `
export const deepreadInternals = {
  Name: F, Dict: L, Stream: Ae, OperatorList: We, Preprocessor: Wr,
  StreamsSequenceStream, DecodeStream, EvalState, FontFaceObject,
  usePreprocessor(replacement) { Wr = replacement; },
};`;
const BUILD_SHA256 = "71fed547542efd4d7202ddfde9b0284aa0b96c2713a317e83f57a8fcf63c5a5a";

/** Undefined if pdf.js is another build, or was loaded before. It then reads the same, only more slowly. */
export async function loadInternals(): Promise<Internals | undefined> {
  const hooks = registerHooks({
    load(url, context, nextLoad) {
      const loaded = nextLoad(url, context);
      if (!url.endsWith("/unpdf/dist/pdfjs.mjs")) return loaded;
      const source = typeof loaded.source === "string" ? loaded.source : new TextDecoder().decode(loaded.source);
      return hash("sha256", source) === BUILD_SHA256 ? { ...loaded, source: source + EXPORT } : loaded;
    },
  });
  try {
    const pdfjs: { version: string; deepreadInternals?: Internals } = await getResolvedPDFJS();
    return pdfjs.deepreadInternals;
  } finally {
    hooks.deregister();
  }
}
