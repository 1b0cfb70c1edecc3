import { setTimeout as sleep } from "node:timers/promises";
import { decodeCss } from "../../crawl/css.ts";
import { expectOk, type Fetcher, type Rendering, type RenderSettings, renderOptions } from "../../fetch/index.ts";
import type { Engine, OpenPage } from "../engine.ts";
import type { Services } from "../ports.ts";
import { proxyFor } from "../sites/proxy.ts";
import type { StyleSheets } from "./inert-copy.ts";

/** Someone is waiting, and an HTTP API gives up after 30 seconds. */
const BUDGET = { pageMs: 12_000, renderMs: 12_000, stylesMs: 4000, sheets: 8, sheetBytes: 1_000_000, delayMs: 100 };

export interface FetchOptions {
  /** Without its style sheets. */
  bare?: boolean;
  render?: boolean | RenderSettings;
}

export interface StyledPage {
  page: OpenPage;
  /** Those that came in time. */
  styles?: StyleSheets;
  rendering?: Rendering;
}

/** A fetcher for a request that someone is waiting on. */
export async function openWaitedFetcher(
  services: Services,
  render: FetchOptions["render"],
  cookies?: string,
): Promise<Fetcher> {
  const { config, openFetcher, renderer } = services;
  return openFetcher({
    allowPrivate: config.allowPrivate,
    ...(await proxyFor(services)),
    delayMs: BUDGET.delayMs,
    timeoutMs: BUDGET.pageMs,
    retries: 0,
    cookies,
    render: renderOptions(render, { renderer, budgetMs: BUDGET.renderMs }),
  });
}

/** Fetches a page to look at, with what it takes to look like itself. */
export async function fetchStyledPage(
  services: Services,
  address: string,
  { bare, render }: FetchOptions = {},
): Promise<StyledPage> {
  const { engine } = services;
  const fetcher = await openWaitedFetcher(services, render);
  try {
    const { url, body, headers, fetchedAt, rendering } = expectOk(await fetcher.fetch(address));
    const page = await engine.open({ html: body, url, headers, fetchedAt });
    return { page, rendering, styles: bare ? undefined : await fetchStyles(engine, fetcher, page) };
  } finally {
    await fetcher.close();
  }
}

async function fetchStyles(engine: Engine, fetcher: Fetcher, page: OpenPage): Promise<StyleSheets> {
  const links = await engine.run("styleSheetLinks", page);
  const styles: StyleSheets = {};
  const fetches = links.slice(0, BUDGET.sheets).map(async ({ index, url }) => {
    const request = { accept: "text/css", maxBytes: BUDGET.sheetBytes, expects: "file" } as const;
    const { body, headers } = expectOk(await fetcher.fetch(url, request));
    styles[index] = decodeCss(body, headers["content-type"], page.encoding);
  });
  await Promise.race([Promise.allSettled(fetches), sleep(BUDGET.stylesMs, undefined, { ref: false })]);
  return styles;
}
