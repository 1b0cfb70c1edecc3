import type { BuildOptions } from "esbuild";
import manifest from "../package.json" with { type: "json" };

/** What every command loads. Inlined, since resolving their many small files would be most of the start-up time. */
const INLINED = [
  "parse5",
  "entities",
  "commander",
  "encoding-sniffer",
  "@exodus/bytes",
  "csv-stringify",
  "get-east-asian-width",
  "zod",
  // Its operators are set for the whole module, so we need a copy of our own.
  "jsep",
];

const installedWithUs = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

export const FOR_NODE = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  format: "esm",
  external: installedWithUs.filter((name) => !INLINED.includes(name)),
  logLevel: "warning",
} satisfies BuildOptions;

/** Inlined CommonJS calls `require`. */
export const REQUIRE_BANNER = {
  js: 'import { createRequire as __createRequire } from "node:module";\nconst require = __createRequire(import.meta.url);',
};
