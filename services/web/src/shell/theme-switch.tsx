import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { z } from "zod";

const STORAGE_KEY = "deepread-theme";

const themeSchema = z.enum(["system", "light", "dark"]).catch("system");

/** A browser that refuses storage still switches, until the page is loaded again. */
function withStorage(use: (storage: Storage) => unknown): unknown {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function ThemeSwitch(): VNode {
  const [theme, setTheme] = useState(() => themeSchema.parse(withStorage((storage) => storage.getItem(STORAGE_KEY))));
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    withStorage((storage) => storage.setItem(STORAGE_KEY, theme));
  }, [theme]);
  return (
    <select
      class="quiet"
      aria-label="Theme"
      value={theme}
      onChange={({ currentTarget }) => setTheme(themeSchema.parse(currentTarget.value))}
    >
      <option value="system">System theme</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>
  );
}
