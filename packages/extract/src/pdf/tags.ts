import { type TextRole, textRoleSchema } from "@deepread/core";
import type { PDFDocumentProxy, PDFPageProxy } from "unpdf/pdfjs";

interface TagNode {
  role?: string;
  /** Of marked content, as `p12R_mc3`. */
  id?: string;
  children?: TagNode[];
}

const isRole = (name: string | undefined): name is TextRole => textRoleSchema.options.some((role) => role === name);

/** How many pages, spread over the document, are asked whether its tags name any headings. */
const PROBED_PAGES = 16;

/** Reading tags can cost as much as reading the text. Chrome's are the dearest, with one for every span of the page. */
export async function hasHeadingTags(pdf: PDFDocumentProxy, creator: unknown): Promise<boolean> {
  if (pdf.numPages > PROBED_PAGES && /Chrom(?:e|ium)/.test(String(creator))) return false;
  const step = Math.max(1, pdf.numPages / PROBED_PAGES);
  for (let at = 1; at <= pdf.numPages; at += step) {
    const roles = await pdf.getPage(Math.floor(at)).then(readRoles, () => new Map<number, TextRole>());
    if (roles.values().some((role) => role.startsWith("H"))) return true;
  }
  return false;
}

/** The role of each piece of a page's marked content, by its id. The innermost tag that we know wins. */
export async function readRoles(page: PDFPageProxy): Promise<Map<number, TextRole>> {
  const roles = new Map<number, TextRole>();
  const visit = (node: TagNode, inherited: TextRole | undefined): void => {
    const role = isRole(node.role) ? node.role : inherited;
    const id = role && node.id?.split("_mc")[1];
    if (role && id) roles.set(Number(id), role);
    for (const child of node.children ?? []) visit(child, role);
  };
  // Tags are only a hint: a page whose tags are broken is read without them.
  visit((await page.getStructTree().catch(() => null)) ?? {}, undefined);
  return roles;
}
