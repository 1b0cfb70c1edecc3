import type { Browser, LaunchOptions } from "playwright-core";
import { FetchError } from "../errors.ts";
import { locateBrowser } from "./locate.ts";
import { RENDER_LIMITS } from "./port.ts";

const START_MS = 30_000;

/** With these no name or address resolves and no datagram leaves, so all that the browser gets is what we hand it. */
const NO_NETWORK = [
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--disable-quic",
  "--disable-background-networking",
];

/** It takes most of a second to load. */
const playwright = async () => (await import("playwright-core")).chromium;

/** @param where A browser's path, or the address of a running one's DevTools protocol. */
export async function openBrowser(where = process.env.TPGRID_BROWSER): Promise<Browser> {
  if (where && /^(?:wss?|https?):\/\//i.test(where)) return connectBrowser(where);
  // Chromium refuses to run as root with its sandbox.
  const chromiumSandbox = process.getuid?.() !== 0 && process.env.TPGRID_BROWSER_SANDBOX !== "off";
  return launchBrowser({ executablePath: locateBrowser(where), chromiumSandbox });
}

export async function launchBrowser(options: LaunchOptions): Promise<Browser> {
  const args = [...NO_NETWORK, `--js-flags=--max-old-space-size=${RENDER_LIMITS.heapMb}`, ...(options.args ?? [])];
  // Signals are the program's business. The browser ends by itself when our end of its pipe closes.
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  try {
    return await (await playwright()).launch({ ...options, ...signals, args, timeout: START_MS });
  } catch (cause) {
    const advice = /sandboxing failed|No usable sandbox/i.test(String(cause))
      ? "Its sandbox cannot be set up here. In a container of its own, TPGRID_BROWSER_SANDBOX=off does without."
      : firstLine(cause);
    const passing = (cause as Error).name === "TimeoutError";
    throw new FetchError("no-browser", `${options.executablePath} did not start. ${advice}`, { cause, passing });
  }
}

async function connectBrowser(address: string): Promise<Browser> {
  try {
    return await (await playwright()).connectOverCDP(address, { timeout: START_MS });
  } catch {
    // The rest of the address is often a key, which Playwright's error would quote.
    const message = `No browser answers at ${URL.parse(address)?.host}. Give the address of its DevTools protocol.`;
    throw new FetchError("no-browser", message);
  }
}

export function firstLine(error: unknown): string {
  const [line = ""] = String(error instanceof Error ? error.message : error).split("\n");
  return line.replace(/^\w+\.\w+: /, "").slice(0, 200);
}
