import { setTimeout as sleep } from "node:timers/promises";
import { decodeCss } from "../../crawl/css.ts";
import { expectOk, type Fetcher } from "../../fetch/index.ts";
import type { Engine, OpenPage } from "../engine.ts";
import type { Services } from "../ports.ts";

/** Someone is waiting, and an HTTP API gives up after 30 seconds. */
const BUDGET = { pageMs: 12_000, stylesMs: 4000, sheets: 8, sheetBytes: 1_000_000, delayMs: 100 };

export interface StyledPage {
  page: OpenPage;
  /** The style sheets that came in time, by the index of their `<link>`. */
  styles?: Map<number, string>;
}

/** Fetches a page to look at, with what it takes to look like itself. */
export async function fetchStyledPage({ config, engine, openFetcher }: Services, address: string): Promise<StyledPage> {
  const { allowPrivate, proxy } = config;
  const fetcher = await openFetcher({
    allowPrivate,
    proxy,
    delayMs: BUDGET.delayMs,
    timeoutMs: BUDGET.pageMs,
    retries: 0,
  });
  try {
    const { url, body, headers, fetchedAt } = expectOk(await fetcher.fetch(address));
    const page = await engine.open({ html: body, url, headers, fetchedAt });
    return { page, styles: await fetchStyles(engine, fetcher, page) };
  } finally {
    await fetcher.close();
  }
}

async function fetchStyles(engine: Engine, fetcher: Fetcher, page: OpenPage): Promise<Map<number, string>> {
  const links = await engine.run("styleSheetLinks", page);
  const styles = new Map<number, string>();
  const fetches = links.slice(0, BUDGET.sheets).map(async ({ index, url }) => {
    const request = { accept: "text/css", maxBytes: BUDGET.sheetBytes };
    const { body, headers } = expectOk(await fetcher.fetch(url, request));
    styles.set(index, decodeCss(body, headers["content-type"], page.encoding));
  });
  await Promise.race([Promise.allSettled(fetches), sleep(BUDGET.stylesMs, undefined, { ref: false })]);
  return styles;
}
