import { defineConfig } from "vitest/config";

const NEEDS_SERVERS = "**/*.servers.test.ts";
const shared = { testTimeout: 60_000, hookTimeout: 120_000, setupFiles: ["test/support/node-version.ts"] };
const exclude = ["**/node_modules/**", "**/dist/**"];

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: "local", include: ["**/*.test.ts"], exclude: [...exclude, NEEDS_SERVERS] } },
      {
        test: {
          ...shared,
          name: "servers",
          include: [NEEDS_SERVERS],
          exclude,
          globalSetup: ["test/support/servers.ts"],
        },
      },
    ],
  },
});
