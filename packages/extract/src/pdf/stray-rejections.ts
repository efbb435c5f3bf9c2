const PARSER_ERRORS = new Set(["ParserEOFException", "FormatError", "XRefEntryException", "XRefParseException"]);

function onRejection(reason: unknown): void {
  if (reason instanceof Error && PARSER_ERRORS.has(reason.name)) return;
  // Having a listener must not keep any other rejection from ending the process.
  if (process.listenerCount("unhandledRejection") === 1) throw reason;
}

/**
 * pdf.js fetches pages ahead and awaits only those that it gets to, so a damaged one can end the process.
 * The same error reaches whoever asks for that page.
 */
export function ignoreStrayRejections(): void {
  process.off("unhandledRejection", onRejection).on("unhandledRejection", onRejection);
}
