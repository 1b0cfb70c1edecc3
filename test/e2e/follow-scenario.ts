import { createHash } from "node:crypto";
import { expect } from "vitest";
import { coverOf, type DetailShop, factsOf, redesignedBookPage } from "../support/detail-shop.ts";
import { told } from "../support/paged-shop.ts";
import { books } from "../support/shop.ts";

/** What the scenario needs of `serve`, or of the stack. */
export interface Deployment {
  json(method: string, path: string, body?: unknown): Promise<ReturnType<typeof JSON.parse>>;
  /** Follows redirects. */
  bytes(path: string): Promise<Buffer>;
  /** Waits until so many runs of the site have ended. */
  settle(runs: number): Promise<void>;
  /** Ends whatever is working with SIGKILL, and has something take its place. */
  kill(): Promise<void>;
}

const SITE = "/v1/sites/shop";

/** Follows a paginated shop to its books' pages, checking what is fetched, served and called a change at each step. */
export async function followToDetails(deployment: Deployment, shop: DetailShop): Promise<void> {
  const { json } = deployment;
  const pathsOf = (some) => some.map(({ path }) => path);
  let runs = 0;

  /** @param lacking The books whose details are not to be had, and their state. */
  async function check(step: string, expected: { asked?: string[]; changes?: string[]; lacking?: object }) {
    await deployment.settle(++runs);
    const [run] = (await json("GET", `${SITE}/runs`)).runs;
    expect(run, step).toMatchObject({ state: "done", published: true, records: shop.books.length });
    if (expected.asked) expect(shop.asked(), step).toEqual(expected.asked);
    expect(told((await json("GET", `${SITE}/changes?run=${run.id}`)).changes), step).toEqual(expected.changes ?? []);
    const { records } = await json("GET", `${SITE}/records`);
    const wanted = shop.books.map((book) => {
      const state = expected.lacking?.[book.path];
      if (state) return { title: book.title, sku: null, image_file: null, _detail_state: state };
      const { sku, pages, cover } = factsOf(book);
      const image_sha256 = createHash("sha256").update(coverOf(cover)).digest("hex");
      return {
        title: book.title,
        sku,
        pages,
        image_sha256,
        _detail_state: "ok",
        _detail_url: shop.origin.url + book.path,
      };
    });
    expect(records, step).toMatchObject(wanted);
    return { run, records };
  }

  async function step(name: string, expected: Parameters<typeof check>[1]) {
    await json("POST", `${SITE}/runs`);
    return check(name, expected);
  }

  function stock(count: number) {
    const fresh = books(count, shop.books.length);
    shop.books.unshift(...fresh);
    return { fresh, asked: pathsOf(fresh), changes: fresh.map(({ title }) => `added ${title}`) };
  }

  shop.books = books(9);
  const follow = { column: "url", schema: ["sku", "pages", "image"] };
  await json("PUT", SITE, { url: shop.url, follow, download: "image", repair: "review", delayMs: 0 });
  const first = await step("the first run", { asked: pathsOf(shop.books) });
  expect(first.run).toMatchObject({ pages: 2, details: { due: 9, fetched: 9 }, files: { due: 9, fetched: 9 } });
  const [record] = first.records;
  expect(await deployment.bytes(record.image_file)).toEqual(coverOf(record.image.slice(shop.origin.url.length)));
  expect(String(await deployment.bytes(`/v1/snapshots/${record._detail_snapshot}/original`))).toContain(record.sku);
  expect(String(await deployment.bytes(`/v1/snapshots/${record._snapshot}/original`))).toContain('class="books"');

  await step("new items", stock(2));

  const { fresh, ...withFailing } = stock(2);
  shop.detailFault = (path) => (path === fresh[0].path ? { status: 501 } : undefined);
  const failing = await step("a failing item", { ...withFailing, lacking: { [fresh[0].path]: "failed" } });
  expect(failing.records[0]._detail_error).toContain("501");
  shop.detailFault = () => undefined;
  await step("the item is tried again, and is no change", { asked: [fresh[0].path] });

  const interrupted = stock(4);
  const fatal = interrupted.asked[2];
  shop.detailFault = async (path) => {
    if (path !== fatal) return undefined;
    shop.detailFault = () => undefined;
    await deployment.kill();
  };
  await step("a kill", { ...interrupted, asked: interrupted.asked.toSpliced(2, 0, fatal) });

  shop.detailDesign = redesignedBookPage;
  const redesigned = stock(3);
  await step("a redesign", {
    ...redesigned,
    lacking: Object.fromEntries(redesigned.asked.map((path) => [path, "held"])),
  });
  const { status } = await json("GET", SITE);
  expect(status).toMatchObject({ health: "drifted", wrapper: 1, details: { wrapper: 1, proposal: 2 } });
  const preview = await json("POST", `${SITE}/details/repair-preview`, {});
  expect(preview.sample.records).toMatchObject([{ sku: factsOf(redesigned.fresh[0]).sku }]);

  await json("PUT", `${SITE}/details/wrapper`, { version: 2 });
  await check("approval, which reads the kept pages", { asked: [] });
  await step("the new design", stock(1));

  expect((await json("GET", SITE)).status).toMatchObject({ health: "ok", wrapper: 1, details: { wrapper: 2 } });
  const { announcements } = await json("GET", `${SITE}/announcements`);
  const ofDetails = announcements.filter(({ detail }) => detail.details).map(({ site, type }) => `${site} ${type}`);
  expect(ofDetails).toEqual(["shop repair", "shop drift"]);
  expect((await json("GET", "/v1/sites")).sites.map(({ name }) => name)).toEqual(["shop"]);
}
