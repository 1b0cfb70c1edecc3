// All that a user can ask for. Routes and commands only translate to and from these.
export * from "./captures.ts";
export * from "./changes.ts";
export * from "./crawls.ts";
export * from "./datasets.ts";
export * from "./drift.ts";
export * from "./engine.ts";
export * from "./files.ts";
export * from "./metadata.ts";
export * from "./notifications.ts";
export * from "./pages.ts";
export * from "./records.ts";
export * from "./replay.ts";
export * from "./runs.ts";
export * from "./sites.ts";
export * from "./snapshots.ts";
export * from "./uploads.ts";
export * from "./wrappers.ts";
