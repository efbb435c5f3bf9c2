import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let a proxy serve the console under any path.
  base: "./",
  oxc: { jsx: { importSource: "preact" } },
  build: {
    // The content policy admits no inline data.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
    // Older browsers lack `light-dark()`, whose substitute cannot follow the theme switch.
    target: ["chrome123", "firefox120", "safari17.5"],
  },
});
