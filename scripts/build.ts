// Builds dist/: the library, the command, the construct, the Lambda bundles and the console.
import { readdir, rm } from "node:fs/promises";
import { build } from "esbuild";
import { buildCommand } from "./build-command.ts";
import { buildConsole } from "./build-console.ts";
import { buildFunctions } from "./build-functions.ts";
import { FOR_NODE, REQUIRE_BANNER } from "./bundling.ts";

// Chunks are named by their content, so old ones would pile up. The other steps clean their own folders.
for (const name of await readdir("dist").catch(() => [])) {
  if (/\.(?:c?js|json|bytecode)$/.test(name)) await rm(`dist/${name}`);
}
await Promise.all([
  build({
    ...FOR_NODE,
    outdir: "dist",
    banner: REQUIRE_BANNER,
    entryPoints: { index: "lib/index.ts", cdk: "lib/infra/index.ts" },
  }),
  buildCommand("dist"),
  buildFunctions(),
  buildConsole(),
]);
