import { linksTo } from "../../support/crawl-site.ts";
import type { Handler } from "../../support/origin.ts";
import { books, listPage } from "../../support/shop.ts";

/** Stored keys hold the address, so it is a fixed one, for which a proxy on loopback answers. */
export const UNFINISHED_URL = "http://localhost:1";

/** The site that the first release was running and crawling when fixtures/format-1/unfinished-jobs.json.gz was taken. */
export const unfinishedSite: Handler = ({ url }) => {
  const [, kind, number] = new URL(url).pathname.split("/");
  const n = Number(number);
  if (kind === "wiki") return { body: `<p>Page ${n}</p>${n < 4 ? linksTo(`${2 * n}`, `${2 * n + 1}`) : ""}` };
  return { body: listPage(books(8, n * 8), n < 4 ? `<link rel="next" href="/books/${n + 1}">` : "") };
};
