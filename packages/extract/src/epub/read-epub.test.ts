import { expect, test } from "vitest";
import { outline, outlineOf, read } from "../testing/declared.ts";
import { epub } from "../testing/packages.ts";

test("chapters come in the order of the spine, without the table of contents", async () => {
  const book = await read(
    epub(
      { "z%20z.xhtml": "<h1>One</h1><p>First.</p>", "a.xhtml": "<h1>Two</h1>" },
      '<li><a href="a.xhtml">Two</a></li>',
    ),
  );
  expect(outline(book)).toEqual(["# One", "First.", "# Two"]);
  expect(book.title).toBe("A Book");
});

test("a book without headings gets them from its table of contents", async () => {
  const contents = '<li><a href="a.xhtml">One</a><ol><li><a href="a.xhtml#b">Later</a></li></ol></li>';
  expect(await outlineOf(epub({ "a.xhtml": '<p>ONE</p><p>First.</p><p id="b">Second.</p>' }, contents))).toEqual([
    "# One",
    "First.",
    "## Later",
    "Second.",
  ]);
});

test("a reference out of the package finds nothing, and is reported", async () => {
  const spine = `<package><manifest><item id="a" href="a.xhtml"/><item id="b" href="../../../..${import.meta.filename}"/></manifest><spine><itemref idref="a"/><itemref idref="b"/></spine></package>`;
  const book = await read(epub({ "a.xhtml": "<p>Text.</p>" }, "", { "book/content.opf": spine }));
  expect(outline(book)).toEqual(["Text."]);
  expect(book.warnings).toEqual([expect.stringContaining("is missing")]);
});

test("DRM is refused, and obfuscated fonts are not", async () => {
  const encrypting = (path: string) =>
    epub({ "a.xhtml": "<p>Text.</p>" }, "", {
      "META-INF/encryption.xml": `<encryption><CipherReference URI="${path}"/></encryption>`,
    });
  await expect(read(encrypting("book/a.xhtml"))).rejects.toThrow(/DRM/);
  expect(await outlineOf(encrypting("book/font.otf"))).toEqual(["Text."]);
});
