// Lambda's part: loads a bundle once, then invokes its handler for each event from the parent process.
import { pathToFileURL } from "node:url";

let clockOffset = 0;
const now = Date.now;
Date.now = () => now() + clockOffset;
globalThis.Date = new Proxy(Date, {
  construct: (target, args, derived) => Reflect.construct(target, args.length > 0 ? args : [Date.now()], derived),
});

const started = performance.now();
const { handler } = await import(pathToFileURL(process.argv[2]).href);
const loadMs = performance.now() - started;

process.on("disconnect", () => process.exit());
process.on("message", async ({ event, context, timeoutMs, offset }) => {
  clockOffset = offset;
  const [start, cpuBefore] = [performance.now(), process.cpuUsage()];
  const getRemainingTimeInMillis = () => Math.floor(timeoutMs - (performance.now() - start));
  const outcome = await (event ? handler(event, { ...context, getRemainingTimeInMillis }) : Promise.resolve()).then(
    (result) => ({ result }),
    (error) => ({ error: String(error?.stack ?? error) }),
  );
  const { user, system } = process.cpuUsage(cpuBefore);
  const usage = {
    node: Number.parseInt(process.versions.node, 10),
    loadMs,
    cpuMs: (user + system) / 1000,
    peakMb: process.resourceUsage().maxRSS / 1024,
  };
  // On the same stream as the log, so that the parent has every line once it has this one.
  console.log(JSON.stringify({ invocation: { ...outcome, usage } }));
});
