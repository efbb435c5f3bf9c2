import { defineConfig } from "tsdown";

/** Our private workspaces are bundled. Everything else is a dependency of the root package. */
const deps = { alwaysBundle: [/^@deepread\//], neverBundle: [/^(?!@deepread\/|[./]|\w:\\|\0)/] };

export default defineConfig([
  {
    entry: { main: "src/main.ts", "parser-child": "../../packages/pipeline/src/parser/parser-child.ts" },
    target: "node24",
    dts: false,
    deps,
  },
  {
    entry: { index: "../../packages/client/src/index.ts" },
    outDir: "dist/client",
    // Users' programs may run on an older Node than the command does.
    target: "node20",
    tsconfig: "../../tsconfig.json",
    dts: true,
    deps,
  },
]);
