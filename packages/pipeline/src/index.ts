export * from "./jobs/ticket.ts";
export * from "./live/live.ts";
export * from "./load-settings.ts";
export * from "./open-pipeline.ts";
export * from "./ports.ts";
export * from "./readiness.ts";
export * from "./until-stopped.ts";
