import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { ContentScanner, operatorsOf } from "./content-scanner.ts";
import { loadInternals, type PreprocessorClass } from "./internals.ts";
import { scanningPreprocessor } from "./scanning-preprocessor.ts";

const internals = (await loadInternals())!;
const Scanning = scanningPreprocessor(internals);
const bytesOf = (content: string) => new Uint8Array(Buffer.from(content, "latin1"));
const warn = vi.spyOn(console, "warn").mockImplementation(() => {});

/** A dictionary keeps its entries private, and an inline image is a stream. */
function plain(operand: any): unknown {
  if (Array.isArray(operand)) return operand.map(plain);
  if (operand instanceof internals.Dict) return plain([...(operand as any)]);
  return operand?.dict ? [plain(operand.dict), operand.getBytes()] : operand;
}

function readWith(Preprocessor: PreprocessorClass, content: string, lendsArray = false) {
  const operations: unknown[] = [];
  warn.mockClear();
  try {
    const preprocessor = new Preprocessor(new internals.Stream(bytesOf(content)), null);
    const blank = () => ({ fn: 0, args: lendsArray ? [] : null });
    for (let operation = blank(); preprocessor.read(operation); operation = blank())
      operations.push([operation.fn, plain(operation.args)]);
    return { operations, warnings: warn.mock.calls.flat().sort() };
  } catch (error) {
    return { operations, error: String(error) };
  }
}

const PLAIN = [
  "q",
  "Q",
  "1 0 0 -1 .5 -12.25 cm",
  "-0 5. Td",
  "0.1234567890123456789 00012 m",
  "/F1 9.96 Tf",
  "<00a1FF>Tj",
  "<>Tj",
  "(a(b)\\)\\\\\\n\\7\\101\\1018\\777 \xe9\r\n)'",
  '1 2(x)"',
  "[(A)-20<0042>1.5(C)]TJ",
  "[]0 d",
  "/P<</MCID 3/BBox[0 0 1 1]/Alt(x)/Own<</A/B>>>>BDC",
  ".2 .3/P0 scn",
  "T*",
  "W* n",
];

const UNUSUAL = [
  "% a comment\n",
  "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI",
  "/A#20B gs",
  "<0 1 2>Tj",
  "<0g>Tj",
  "(a\\\nb\\q)Tj",
  "+1 --2 Td",
  "1.2.3 Td",
  "1-2 3 Td",
  "- . Td",
  "1 2 3 Td",
  "1 Td",
  "1 0 R",
  "ETBT",
  "0 0 1rg1 w",
  "/P<</A true/B null>>BDC",
  "[[[[[[1]]]]]]TJ",
  `${"1 ".repeat(34)}scn`,
];

it.each(PLAIN)("scans %j itself, as pdf.js would", (content) => {
  const scanner = new ContentScanner(bytesOf(content), operatorsOf(internals), internals, null);
  while (scanner.read({ fn: 0, args: null }));
  expect(scanner.rest).toHaveLength(0);
  expect(readWith(Scanning, content)).toStrictEqual(readWith(internals.Preprocessor, content));
});

it("gives pdf.js's operations, warnings and errors for unusual and damaged content", () => {
  const pieces = fc.array(fc.constantFrom(...PLAIN, ...PLAIN, ...UNUSUAL), { minLength: 1, maxLength: 8 });
  const damage = fc.record({ at: fc.nat(), lost: fc.nat(3), put: fc.constantFrom("", ..."()<>[]/\\ .-5Tq\0\xff") });
  fc.assert(
    fc.property(
      pieces,
      fc.constantFrom(" ", "\r\n", ""),
      fc.option(damage),
      fc.boolean(),
      (parts, gap, change, lendsArray) => {
        let content = parts.join(gap);
        if (change) {
          const at = change.at % content.length;
          content = content.slice(0, at) + change.put + content.slice(at + change.lost);
        }
        const [ours, theirs] = [
          readWith(Scanning, content, lendsArray),
          readWith(internals.Preprocessor, content, lendsArray),
        ];
        if (!theirs.error) return void expect(ours).toStrictEqual(theirs);
        // pdf.js looks two tokens ahead, so it gives up a little sooner.
        expect(ours.operations.slice(0, theirs.operations.length)).toStrictEqual(theirs.operations);
        expect(ours.error).toBeDefined();
      },
    ),
    { numRuns: 5000 },
  );
});
