// Holds the direction of imports, as docs/architecture.md gives it.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { expect, it } from "vitest";

const LIB = join(import.meta.dirname, "../lib");

/** A folder imports only from its own line and those above it. */
const LAYERS = [
  ["engine"],
  ["format", "fetch", "crawl", "archive", "store"],
  ["service"],
  ["api", "client"],
  ["aws", "local", "console", "mcp", "example"],
  ["infra", "cli"],
];

const SPECIFIER = /(?:\bfrom|\bimport\(?)\s*"(\.[^"]+)"/g;

const imports = readdirSync(LIB, { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => /\.tsx?$/.test(path))
  .flatMap((from) =>
    [...readFileSync(join(LIB, from), "utf8").matchAll(SPECIFIER)].map(([, specifier]) => ({
      from,
      to: posix.join(dirname(from), specifier),
    })),
  )
  .filter(({ to }) => !to.startsWith(".."));

const top = (path) => path.split("/")[0];
const layerOf = (path) => LAYERS.findIndex((folders) => folders.includes(top(path)));
const those = (isWrong) => imports.filter(isWrong).map(({ from, to }) => `${from} → ${to}`);

it("gives every folder a layer", () => {
  const folders = imports.flatMap(({ from, to }) => [from, to]).filter((path) => path.includes("/"));
  expect(new Set(folders.map(top))).toEqual(new Set(LAYERS.flat()));
});

it("imports nothing from a higher layer", () => {
  expect(those(({ from, to }) => from.includes("/") && layerOf(to) > layerOf(from))).toEqual([]);
});

it("enters a folder of the engine only through its index", () => {
  const isDoor = (path) => /^engine\/(?:[\w-]+\/index|[\w-]+)\.ts$/.test(path);
  expect(those(({ from, to }) => top(from) !== "engine" && top(to) === "engine" && !isDoor(to))).toEqual([]);
});

it("lets the console know the service only through the API", () => {
  expect(those(({ from, to }) => top(from) === "console" && ["service", "store"].includes(top(to)))).toEqual([]);
});

it("has no cycle between folders", () => {
  // An import joins the two sibling folders at which its paths part.
  const edges = new Map();
  for (const { from, to } of imports) {
    const [a, b] = [from, to].map((path) => path.split("/").slice(0, -1));
    const fork = a.findIndex((name, depth) => name !== b[depth]);
    if (fork < 0 || fork >= b.length) continue;
    const [source, target] = [a, b].map((folders) => folders.slice(0, fork + 1).join("/"));
    edges.set(source, (edges.get(source) ?? new Map()).set(target, `${from} → ${to}`));
  }
  const cycles = [];
  const cleared = new Set();
  const visit = (folder, folders, steps) => {
    if (folders.includes(folder)) cycles.push(steps.slice(folders.indexOf(folder)));
    else if (!cleared.has(folder)) {
      for (const [next, step] of edges.get(folder) ?? []) visit(next, [...folders, folder], [...steps, step]);
      cleared.add(folder);
    }
  };
  for (const folder of edges.keys()) visit(folder, [], []);
  expect(edges.size).toBeGreaterThan(LAYERS.length);
  expect(cycles).toEqual([]);
});
