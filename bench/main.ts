// `npm run bench -- [NAME] [FOLDER]`. A line that starts with "!" missed its target, and the exit code is then 1.
import { existsSync } from "node:fs";

interface Benchmark {
  run(args: string[]): Promise<void>;
}

const BENCHMARKS: Record<string, () => Promise<Benchmark>> = {
  speed: () => import("./speed.ts"),
  scale: () => import("./scale.ts"),
  command: () => import("./command.ts"),
  memory: () => import("./memory.ts"),
  serve: () => import("./serve.ts"),
  render: () => import("./render.ts"),
  drift: () => import("./drift.ts"),
  grid: () => import("./grid.ts"),
  xtm: () => import("./xtm.ts"),
  faults: () => import("./faults.ts"),
  cost: () => import("./cost.ts"),
};

const [first, ...rest] = process.argv.slice(2);
const named = first === undefined ? undefined : BENCHMARKS[first];
if (named) {
  await (await named()).run(rest);
} else if (first === undefined || existsSync(first)) {
  const folder = first === undefined ? [] : [first];
  for (const [name, args] of Object.entries({ speed: folder, scale: [], command: folder, memory: [] })) {
    console.log(name);
    await (await BENCHMARKS[name]?.())?.run(args);
  }
} else {
  console.error(`"${first}" is neither a folder nor a benchmark: ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exitCode = 2;
}
