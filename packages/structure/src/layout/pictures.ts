import { areaOf, holdsCentreOf, type PositionedPage, pageRanges, type Rect } from "@deepread/core";

/** The text of a large figure that has neither caption nor labels. */
export const UNREAD_PICTURE = "(picture)";

/** Of the page: a smaller picture is a logo or a portrait, and holds no table or passage. */
const MIN_PICTURE_SHARE = 0.08;
/** A picture with more characters on it is a background, or has its words as text too. */
const MAX_CHARACTERS_ON_PICTURE = 20;
const PAGES_NAMED = 20;

/** The large pictures of a page that OCR does not read. Any words in them are missing from the text. */
export function unreadPictures(page: PositionedPage): Rect[] {
  if (page.ocr || page.needs_ocr || page.unread) return [];
  const charactersOn = (image: Rect): number =>
    page.runs.reduce((sum, run) => sum + (holdsCentreOf(image, run) ? run.text.length : 0), 0);
  return page.images.filter(
    (image) =>
      areaOf(image) >= MIN_PICTURE_SHARE * page.width * page.height && charactersOn(image) <= MAX_CHARACTERS_ON_PICTURE,
  );
}

export function pictureWarnings(pages: PositionedPage[]): string[] {
  const numbers = pages.filter((page) => unreadPictures(page).length > 0).map(({ number }) => number);
  if (numbers.length === 0) return [];
  const more = numbers.length > PAGES_NAMED ? ` and ${numbers.length - PAGES_NAMED} more` : "";
  const where = `${numbers.length === 1 ? "page" : "pages"} ${pageRanges(numbers.slice(0, PAGES_NAMED))}${more}`;
  return [`Any text or table within the large pictures on ${where} was not read.`];
}
