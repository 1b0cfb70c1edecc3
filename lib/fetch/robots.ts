import robotsParser from "robots-parser";
import { decode } from "../engine/dom/index.ts";

/** The name that a robots.txt addresses tpgrid by. */
export const PRODUCT_TOKEN = "tpgrid";

/** RFC 9309 asks that at least 500 KiB be read. */
const MAX_ROBOTS_BYTES = 512 * 1024;

const RULES = ["allow", "disallow"];

export interface Robots {
  /** @param url As `URL.href` writes it. */
  allows(url: string): boolean;
  /** From `Crawl-delay`; 0 without one. */
  delayMs: number;
  /** Absolute URLs. */
  sitemaps: string[];
  /** What they were read from. */
  text: string;
}

/** Lets the fetchers of one run or crawl share each origin's robots.txt. */
export interface RobotsCache {
  get(origin: string): Promise<string | undefined>;
  put(origin: string, text: string): Promise<void>;
}

/** The package's own types describe an ES module, which it is not. */
const parse = robotsParser as unknown as typeof robotsParser.default;

export function robotsText(body: Uint8Array): string {
  const end = body.length > MAX_ROBOTS_BYTES ? body.lastIndexOf(0x0a, MAX_ROBOTS_BYTES) + 1 : body.length;
  return decode(body.subarray(0, end)).text;
}

export function readRobots(origin: string, text: string): Robots {
  const lines = text.split(/\r\n?|\n/).map((line) => {
    const [, name = "", value = ""] = /^\s*([a-z-]+)\s*:([^#]*)/i.exec(line) ?? [];
    return { name: name.toLowerCase(), value: value.trim() };
  });
  // The parser lets any other line end a list of user agents, against RFC 9309 §2.2.4, so it is shown none.
  const readOnly = (...names: string[]): ReturnType<typeof parse> => {
    const kept = lines.filter(({ name }) => names.includes(name));
    const written = kept.map(({ name, value }) => `${name}:${RULES.includes(name) ? canonicalRule(value) : value}`);
    // A last group with no rules must still exist.
    return parse(`${origin}/robots.txt`, [...written, "disallow:"].join("\n"));
  };
  const rules = readOnly("user-agent", ...RULES);
  const delay = readOnly("user-agent", "crawl-delay", ...RULES).getCrawlDelay(PRODUCT_TOKEN) ?? 0;
  const sitemaps = lines.filter(({ name, value }) => name === "sitemap" && value);
  return {
    allows(url) {
      const path = url.slice(origin.length);
      return path === "/robots.txt" || rules.isAllowed(origin + canonical(path), PRODUCT_TOKEN) !== false;
    },
    text,
    delayMs: delay > 0 ? delay * 1000 : 0,
    sitemaps: sitemaps.flatMap(({ value }) => URL.parse(value, origin)?.href ?? []),
  };
}

/** In a rule, `*` and a closing `$` stand for no character of their own. */
function canonicalRule(rule: string): string {
  const end = rule.endsWith("$") ? "$" : "";
  return rule.replace(/\$$/, "").split("*").map(canonical).join("*") + end;
}

/**
 * One spelling for rules and addresses alike, as RFC 9309 §2.2.2 asks: `/%7Ejoe` is `/~joe`, and `[` is `%5B`. The
 * characters that give an address its structure differ from their escapes, and stay as they are.
 */
function canonical(path: string): string {
  return path.replace(/%[\da-f]{2}|[^\w.~/?&=+-]/giu, (written) => {
    const bytes = /^%../.test(written) ? Buffer.from(written.slice(1), "hex") : Buffer.from(written);
    const character = bytes.toString("latin1");
    return /^[\w.~-]$/.test(character) ? character : bytes.toString("hex").toUpperCase().replace(/../g, "%$&");
  });
}
