import { setTimeout as sleep } from "node:timers/promises";
import { type ParsedPage, parsePage, resolveLink } from "../../engine/dom/page.ts";
import { attribute } from "../../engine/dom/query.ts";
import { expectOk, Fetcher } from "../../fetch/index.ts";
import type { Services } from "../ports.ts";

/** Someone is waiting, and an HTTP API gives up after 30 seconds. */
const BUDGET = { pageMs: 12_000, stylesMs: 4000, sheets: 8, sheetBytes: 1_000_000, delayMs: 100 };

export interface StyledPage {
  page: ParsedPage;
  /** The style sheets that came in time, by the index of their `<link>`. */
  styles?: Map<number, string>;
}

/** Fetches a page to look at, with what it takes to look like itself. */
export async function fetchStyledPage({ config }: Services, address: string): Promise<StyledPage> {
  const { allowPrivate, proxy } = config;
  const fetcher = new Fetcher({ allowPrivate, proxy, delayMs: BUDGET.delayMs, timeoutMs: BUDGET.pageMs, retries: 0 });
  try {
    const { url, body, headers, fetchedAt } = expectOk(await fetcher.fetch(address));
    const page = parsePage({ html: body, url, headers, fetchedAt });
    return { page, styles: await fetchStyles(fetcher, page) };
  } finally {
    await fetcher.close();
  }
}

async function fetchStyles(fetcher: Fetcher, page: ParsedPage): Promise<Map<number, string>> {
  const links = page.document.elements.filter((element) => {
    return element.tag === "link" && attribute(element, "rel")?.trim().toLowerCase() === "stylesheet";
  });
  const styles = new Map<number, string>();
  const fetches = links.slice(0, BUDGET.sheets).map(async (link) => {
    const request = { accept: "text/css", maxBytes: BUDGET.sheetBytes };
    const { body } = expectOk(await fetcher.fetch(resolveLink(page, attribute(link, "href") ?? ""), request));
    styles.set(link.index, new TextDecoder().decode(body));
  });
  await Promise.race([Promise.allSettled(fetches), sleep(BUDGET.stylesMs, undefined, { ref: false })]);
  return styles;
}
