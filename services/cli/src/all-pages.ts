import type { PageRequest } from "@deepread/core";

/** The most that a server gives at once. */
const PAGE_SIZE = 1000;

export async function allPages<Page extends { next_cursor: string | null }>(
  get: (page: PageRequest) => Promise<Page>,
): Promise<Page[]> {
  const pages: Page[] = [];
  for (let cursor: string | null | undefined; cursor !== null; cursor = pages.at(-1)?.next_cursor) {
    pages.push(await get({ cursor, limit: PAGE_SIZE }));
  }
  return pages;
}
