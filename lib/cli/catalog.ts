import type { Command } from "commander";
import type { Io } from "./io.ts";

export interface CatalogEntry {
  /** The line in `tpgrid --help`. */
  summary: string;
  /** Only the command that runs is loaded, so its file may import whatever it likes. */
  load(): Promise<{ register(program: Command, io: Io): void }>;
}

export const CATALOG: Record<string, CatalogEntry> = {
  extract: { summary: "print the records of list pages", load: () => import("./commands/extract.ts") },
  learn: { summary: "learn a wrapper from sample pages", load: () => import("./commands/learn.ts") },
  collections: { summary: "list a page's collections, best first", load: () => import("./commands/collections.ts") },
  grid: { summary: "show a page's tpGrid, and why its block was chosen", load: () => import("./commands/grid.ts") },
  columns: {
    summary: "list, rename, drop or reorder a wrapper's columns",
    load: () => import("./commands/columns.ts"),
  },
  selectors: { summary: "export a wrapper as CSS selectors", load: () => import("./commands/selectors.ts") },
  verify: { summary: "check that a wrapper still fits a page", load: () => import("./commands/verify.ts") },
  repair: { summary: "fit a wrapper to a changed page", load: () => import("./commands/repair.ts") },
  test: { summary: "hold wrappers against saved pages and expected records", load: () => import("./commands/test.ts") },
  analyze: {
    summary: "find the title, text, comments, dates and category of pages",
    load: () => import("./commands/analyze.ts"),
  },
  serve: { summary: "run the whole system on this computer", load: () => import("./commands/serve.ts") },
  archive: { summary: "crawl a site into topic maps and WARC", load: () => import("./commands/archive.ts") },
  restore: { summary: "rebuild a page from its topic map", load: () => import("./commands/restore.ts") },
  pages: {
    summary: "export a server's analysed pages, with their Markdown",
    load: () => import("./commands/pages.ts"),
  },
  notify: { summary: "send a test notification to a webhook or to Slack", load: () => import("./commands/notify.ts") },
  console: { summary: "open the console of a deployed stack", load: () => import("./commands/console.ts") },
  example: { summary: "serve the tutorial's example shop", load: () => import("./commands/example.ts") },
  mcp: { summary: "serve an agent by the Model Context Protocol", load: () => import("./commands/mcp.ts") },
  sites: { summary: "manage the scheduled sites of a server or a stack", load: () => import("./commands/sites.ts") },
  datasets: { summary: "fill one table from several sites", load: () => import("./commands/datasets.ts") },
};
