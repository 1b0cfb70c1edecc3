// An `import` would run all of the module's lazy getters, and load what is behind them.
const { setFlagsFromString } = process.getBuiltinModule("node:v8");

/** That of Node 24. A later one may not know our flags, and would say so on every run. */
const NEWEST_KNOWN_V8 = 13;

/** Each thread optimizes the engine anew, and with every core at work that takes time from the pages. */
export const LESS_INLINING = "--max-inlined-bytecode-size-cumulative=100";

/** For flags that change only speed. */
export function setV8Flag(flag: string): void {
  if (Number.parseInt(process.versions.v8, 10) <= NEWEST_KNOWN_V8) setFlagsFromString(flag);
}
