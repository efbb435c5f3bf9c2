import { expect, test, vi } from "vitest";
import { checkOcr } from "./doctor.ts";
import { readPages } from "./read-pages.ts";
import { PROSE, pdfOf, scanOfLines, textOf, withSettings } from "./testing/scans.ts";

test("the program is chosen when it is installed", async () => {
  expect(await checkOcr(withSettings({}).settings)).toMatchObject([{ status: "ok", detail: "the Tesseract program" }]);
});

test("it reads a page that lies upside down", async () => {
  const [page] = await readPages(
    await pdfOf([scanOfLines(PROSE, 180)]),
    [1],
    withSettings({ OCR_ENGINE: "tesseract" }),
  );
  expect(textOf(page)).toBe(PROSE.join(" "));
});

test("it uses our language data where it has none", async () => {
  const line = "La société a réglé ses dettes dès cet été";
  const [page] = await readPages(
    await pdfOf([scanOfLines([line])]),
    [1],
    withSettings({ OCR_ENGINE: "tesseract", OCR_LANGUAGES: "fra" }),
  );
  expect(textOf(page)).toBe(line);
});

test("asking for it where it is missing is a wrong setting", async () => {
  vi.stubEnv("PATH", import.meta.dirname);
  const checks = await checkOcr(withSettings({ OCR_ENGINE: "tesseract" }).settings).finally(vi.unstubAllEnvs);
  expect(checks).toMatchObject([{ status: "failed", detail: expect.stringContaining("on the PATH") }]);
});
