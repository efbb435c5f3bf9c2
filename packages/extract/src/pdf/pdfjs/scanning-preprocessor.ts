import { ContentScanner, operatorsOf } from "./content-scanner.ts";
import type { ByteStream, Internals, Operation, PreprocessorClass } from "./internals.ts";

/** Reads with our scanner. pdf.js's own parser, which is several times slower, takes over at the first operation that needs it. */
export function scanningPreprocessor(internals: Internals): PreprocessorClass {
  const { Preprocessor, Stream, StreamsSequenceStream } = internals;
  const operators = operatorsOf(internals);
  // Other streams are decoded as they are read, so that a damaged one gives what comes before the damage.
  const isDecoded = (stream: unknown): boolean => stream instanceof Stream || stream instanceof StreamsSequenceStream;

  return class ScanningPreprocessor extends Preprocessor {
    readonly #xref: unknown;
    #scanner: ContentScanner | undefined;

    constructor(stream: ByteStream, xref: unknown, stateManager?: unknown) {
      super(isDecoded(stream) ? new Stream(new Uint8Array()) : stream, xref, stateManager);
      this.#xref = xref;
      if (isDecoded(stream)) this.#scanner = new ContentScanner(stream.getBytes(), operators, internals, xref);
    }

    override read(operation: Operation): boolean {
      if (this.#scanner?.read(operation)) {
        this.preprocessCommand(operation.fn, operation.args);
        return true;
      }
      if (this.#scanner) this.parser = new Preprocessor(new Stream(this.#scanner.rest), this.#xref).parser;
      this.#scanner = undefined;
      return super.read(operation);
    }
  };
}
