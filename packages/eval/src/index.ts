export * from "./compare.ts";
export * from "./gold.ts";
export * from "./html/page.ts";
export * from "./judge/panel.ts";
export * from "./methods.ts";
export * from "./report.ts";
export * from "./run.ts";
export * from "./tables.ts";
