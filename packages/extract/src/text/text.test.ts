import fc from "fast-check";
import { expect, test } from "vitest";
import { outline, outlineOf, read } from "../testing/declared.ts";
import { decodeText } from "./decode.ts";

test.each([
  ["windows-1252", "Café “déjà vu” – 5 €, Größe", "436166e9209364e96ae0207675942096203520802c204772f6df65"],
  ["windows-1252", "informações", "696e666f726d61e7f56573"],
  ["windows-1252", "L’été à Paris", "4c92e974e920e0205061726973"],
  ["gb18030", "合同", "bacfcdac"],
  ["gb18030", "Q1 营业收入是多少？ EBITDA利润", "513120d3aad2b5cad5c8ebcac7b6e0c9d9a3bf20454249544441c0fbc8f3"],
  ["big5", "這是一份合約的條款", "b36fac4fa440a5f7a658acf9aabab1f8b4da"],
  ["shift_jis", "これは契約書です。", "82b182ea82cd8c5f96f18f9182c582b78142"],
  ["euc-kr", "이것은 계약서 입니다", "c0ccb0cdc0ba20b0e8bee0bcad20c0d4b4cfb4d9"],
  ["windows-1251", "Договор поставки", "c4eee3eee2eef020efeef1f2e0e2eae8"],
])("%s is recognised: %s", (encoding, text, hex) => {
  expect(decodeText(Buffer.from(hex, "hex"))).toEqual({ text, warnings: [expect.stringContaining(encoding)] });
});

test("Unicode is read alike in every form and with any line ends", () => {
  const line = fc
    .array(fc.constantFrom("Pay", "café", "合同", "😀", "12"), { minLength: 1 })
    .map((words) => words.join(" "));
  fc.assert(
    fc.property(
      fc.array(line, { minLength: 4 }),
      fc.constantFrom("\n", "\r\n", "\r"),
      fc.constantFrom("", "\ufeff"),
      (lines, end, mark) => {
        const saved = mark + lines.join(end);
        for (const bytes of [
          Buffer.from(saved),
          Buffer.from(saved, "utf16le"),
          Buffer.from(saved, "utf16le").swap16(),
        ]) {
          expect(decodeText(bytes)).toEqual({ text: lines.join("\n"), warnings: [] });
        }
      },
    ),
    { seed: 1 },
  );
});

test("one broken byte in UTF-8 spoils one character, and is reported", () => {
  const { text, warnings } = decodeText(Buffer.concat([Buffer.from("合同条款"), Buffer.of(0xff)]));
  expect(text).toBe("合同条款\ufffd");
  expect(warnings).toEqual([expect.stringContaining("could not be decoded")]);
});

test("plain text is unwrapped and gets headings; columns keep their layout", async () => {
  const wrapped = "The supplier delivers the goods within thirty days of each\norder.";
  expect(await outlineOf(`1. Terms\n\n${wrapped}\n\n2. Prices\n\nPen     2\nInk     3\n`)).toEqual([
    "# 1. Terms",
    wrapped.replace("\n", " "),
    "# 2. Prices",
    "code: Pen     2\nInk     3",
  ]);
});

test("form feeds part pages, whose numbers are furniture", async () => {
  const document = await read(["One.", "Two.", "Three."].map((text, at) => `${text}\n\n- ${at + 1} -\n`).join("\f"));
  expect(outline(document).slice(2, 4)).toEqual(["Two.", "furniture: - 2 -"]);
  expect(document).toMatchObject({ page_count: 3 });
});
