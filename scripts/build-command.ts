import { chmod, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { FOR_NODE, REQUIRE_BANNER } from "./bundling.ts";

/** The commands that get a script of their own: see lib/cli/quick-start.ts. */
const QUICK_COMMANDS = ["extract", "learn", "verify"];

const MAIN = "lib/cli/main.ts";
const THREADS = { worker: "lib/cli/worker.ts", "engine-thread": "lib/local/engine-thread.ts" };

/** Node starts a script sooner than a module, and Node 20 can keep the bytecode only of a script. */
const COMMON_JS: BuildOptions = {
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  define: { "import.meta.url": "__url" },
  banner: { js: '"use strict";const __url = require("node:url").pathToFileURL(__filename).href;' },
};

/** Builds `cli.cjs`, which starts either a command's own script or `main.js`, the whole program in chunks. */
export async function buildCommand(outdir: string): Promise<void> {
  const shared = { ...FOR_NODE, outdir };
  await Promise.all([
    build({ ...shared, ...COMMON_JS, entryPoints: ["bin/cli.ts"], plugins: [leaveOut(/\/main\.ts$/, "./main.js")] }),
    build({ ...shared, entryPoints: { main: MAIN, ...THREADS }, splitting: true, banner: REQUIRE_BANNER }),
    ...QUICK_COMMANDS.map(async (command) => {
      await build({ ...shared, ...scriptOf(command) });
      await makeAscii(join(outdir, `${command}.cjs`));
    }),
  ]);
  await chmod(join(outdir, "cli.cjs"), 0o755);
}

/** The program with one command. */
function scriptOf(command: string): BuildOptions {
  const otherCommands = new RegExp(`^\\./commands/(?!${command}\\.ts$)`);
  return {
    entryPoints: { [command]: MAIN },
    ...COMMON_JS,
    supported: { "dynamic-import": false },
    alias: { "node:child_process": "./scripts/lazy-child-process.ts" },
    // The tables of East Asian encodings would be a third of the script.
    loader: { ".encodings.json": "copy" },
    // Names stay, for stack traces that can be read without a source map.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 500,
    plugins: [leaveOut(otherCommands)],
  };
}

/** esbuild leaves patterns as they are, and one wide character makes a whole script slow to decode and twice the size. */
async function makeAscii(script: string): Promise<void> {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  await writeFile(script, (await readFile(script, "utf8")).replace(/[\u0080-\uffff]/g, escaped));
}

function leaveOut(imports: RegExp, replacement?: string): Plugin {
  return {
    name: "leave-out",
    setup(bundler) {
      // Filters are Go's patterns, which cannot look ahead.
      bundler.onResolve({ filter: /\.ts$/ }, ({ path, kind }) =>
        kind === "dynamic-import" && imports.test(path) ? { path: replacement ?? path, external: true } : undefined,
      );
    },
  };
}
