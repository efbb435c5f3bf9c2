/** Takes the slowest steps out of pdf.js's reading of a page. A sound page gives the same operators as without. */

import { inflateSync } from "node:zlib";
import { type Internals, loadInternals } from "./internals.ts";
import { scanningPreprocessor } from "./scanning-preprocessor.ts";

let tuning: Promise<boolean> | undefined;

/** Call it before anything else loads pdf.js. False if that could not be tuned. */
export function tunePdfjs(): Promise<boolean> {
  tuning ??= loadInternals().then((internals) => {
    if (!internals) return false;
    internals.usePreprocessor(scanningPreprocessor(internals));
    copyStates(internals);
    inflateAtOnce(internals);
    prepareNothingForDrawing(internals);
    return true;
  });
  return tuning;
}

/** pdf.js makes each saved state the prototype of the next. Every state then has a shape of its own, which V8 is slow with. */
function copyStates({ EvalState }: Internals): void {
  EvalState.prototype.clone = function (options) {
    const copy = new EvalState();
    const { pathBuffer, pathMinMax } = copy;
    Object.assign(copy, this);
    return options?.newPath ? Object.assign(copy, { pathBuffer, pathMinMax }) : copy;
  };
}

/** In bytes. Inflating at once holds three copies, which matters only for a map or a drawing larger than this. */
const MOST_INFLATED_AT_ONCE = 8 * 2 ** 20;

/** Setting up web streams for each page costs several times as much as inflating it. */
function inflateAtOnce({ DecodeStream: { prototype } }: Internals): void {
  const decompress = prototype.asyncGetBytesFromDecompressionStream;
  prototype.asyncGetBytesFromDecompressionStream = async function (format) {
    if (format !== "deflate" || this.stream.isAsync) return decompress.call(this, format);
    this.stream.reset();
    const compressed = this.stream.getBytes();
    try {
      return {
        decompressed: new Uint8Array(inflateSync(compressed, { maxOutputLength: MOST_INFLATED_AT_ONCE })),
        compressed,
      };
    } catch {
      // It is damaged or large, and pdf.js deals with both.
      return decompress.call(this, format);
    }
  };
}

/** No font goes into a style sheet, and no array is handed to another thread. */
function prepareNothingForDrawing({ FontFaceObject, OperatorList }: Internals): void {
  FontFaceObject.prototype.createFontFaceRule = () => null;
  Object.defineProperty(OperatorList.prototype, "_transfers", { value: undefined });
}
