import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { FUNCTION_NAMES } from "../lib/infra/function-specs.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** CommonJS dependencies call `require` for Node's own modules. */
const REQUIRE_SHIM =
  'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);';

/** Bundles each handler to `NAME/index.mjs`, with the AWS SDK inside, so that what is deployed is what was tested. */
export async function buildFunctions(folder = join(ROOT, "dist/functions")): Promise<void> {
  await build({
    absWorkingDir: ROOT,
    entryPoints: [...FUNCTION_NAMES, "browser"].map((name) => ({ in: `functions/${name}.ts`, out: `${name}/index` })),
    outdir: folder,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    // It reads its own files at run time, so lib/infra/browser.ts puts the whole package beside the bundle.
    external: ["playwright-core"],
    platform: "node",
    format: "esm",
    target: "node20.19",
    // The SDK's ES modules shed their unused commands; its CommonJS files cannot.
    mainFields: ["module", "main"],
    // Names stay, for stack traces that can be read without a source map.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 500,
    banner: { js: REQUIRE_SHIM },
    logLevel: "warning",
  });
}
