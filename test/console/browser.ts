import { join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";

export const launchChromium = (): Promise<Browser> =>
  chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });

export interface Tab {
  page: Page;
  /** Script errors, breaches of the content policy, and requests to any other server. */
  faults: string[];
}

export async function openTab(browser: Browser, url: string, options: BrowserContextOptions = {}): Promise<Tab> {
  const page = await browser.newPage({ baseURL: url, viewport: { width: 1440, height: 900 }, ...options });
  page.setDefaultTimeout(60_000);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()));
  await page.route(
    ({ origin }) => origin !== url,
    (route) => {
      faults.push(`It asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  return { page, faults };
}

/** Drops files and folders as the desktop does. */
export async function drop(page: Page, paths: string[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await session.send("Input.dispatchDragEvent", { type, x: 700, y: 500, data });
}

export async function pickFiles(page: Page, button: string, paths: string | string[]): Promise<void> {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: button }).click(),
  ]);
  await chooser.setFiles(paths);
}

/** Resolves to the width in pixels of a page's image, once it has been drawn. */
export const drawnWidth = (page: Page, number: number): Promise<number> =>
  page
    .getByRole("img", { name: `Page ${number}`, exact: true })
    .evaluate((image: any) => image.decode().then(() => image.naturalWidth));

/** Presses Tab until the focus is on something of that name. */
export async function tabTo(page: Page, name: RegExp): Promise<void> {
  for (let presses = 0; presses < 60; presses++) {
    await page.keyboard.press("Tab");
    const focused = await page.evaluate(() => {
      const { ariaLabel, textContent, tagName } = (globalThis as any).document.activeElement;
      return tagName === "BODY" ? "" : (ariaLabel ?? textContent);
    });
    if (name.test(focused)) return;
  }
  throw new Error(`Tab does not reach ${name}.`);
}

/** Keeps a picture for people to look at, if SCREENSHOTS names a folder. */
export async function screenshot(page: Page, name: string): Promise<void> {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), animations: "disabled" });
}
