import { expect } from "vitest";
import type { Reply } from "../support/origin.ts";
import { type Shop, titles, told } from "../support/paged-shop.ts";
import { books, CAPTCHA_PAGE, listPage, tablePage, timetablePage } from "../support/shop.ts";

/** What the scenario needs of `serve`, or of the stack. */
export interface Deployment {
  json(method: string, path: string, body?: unknown): Promise<ReturnType<typeof JSON.parse>>;
  text(path: string): Promise<string>;
  /** Has the site's schedule fall due, and waits for all the work that follows. */
  fire(site: string): Promise<void>;
  settle(): Promise<void>;
  /** Oldest first. */
  announcements(site: string): Promise<{ type: string; detail: object }[]>;
}

const SITE = "/v1/sites/shop";

/** Follows a paginated shop through good days and bad, checking records, changes and announcements at each step. */
export async function followShop(deployment: Deployment, shop: Shop): Promise<void> {
  const { json } = deployment;
  let heard = 0;
  let onShelf: object[] = [];

  async function check(step: string, expected: { run: object; changes?: string[]; news?: string[] }) {
    const [run] = (await json("GET", `${SITE}/runs`)).runs;
    expect(run, step).toMatchObject({ trigger: "schedule", ...expected.run });
    if (run.state === "done") onShelf = shop.books.map(({ title, price }) => expect.arrayContaining([title, price]));
    const { records } = await json("GET", `${SITE}/records`);
    expect(records.map(Object.values), step).toEqual(onShelf);
    expect(told((await json("GET", `${SITE}/changes?run=${run.id}`)).changes), step).toEqual(expected.changes ?? []);
    const news = (await deployment.announcements("shop")).slice(heard);
    heard += news.length;
    expect(news.map(({ type }) => type).sort(), step).toEqual(expected.news ?? []);
    return { run, news };
  }

  async function step(name: string, expected: Parameters<typeof check>[1]) {
    await deployment.fire("shop");
    shop.fault = () => undefined;
    return check(name, expected);
  }

  function onPageTwo(reply: Reply, times = Infinity): void {
    let left = times;
    shop.fault = (page) => (page === 2 && left-- > 0 ? reply : undefined);
  }

  await json("PUT", SITE, { url: shop.url, schedule: "rate(1 day)", repair: "review", secretFeed: true, delayMs: 0 });
  await step("the first run", { run: { state: "done", pages: 3, records: 20, complete: true } });
  const { columns } = await json("GET", `${SITE}/records`);

  const [fresh, later] = books(2, 20);
  const repriced = shop.books[10];
  const oldPrice = repriced.price;
  shop.books.unshift(fresh);
  repriced.price = "$3.25";
  const busy = await step("new and changed records", {
    run: { state: "done", verdict: "unchanged", records: 21 },
    changes: [`added ${fresh.title}`, `changed ${repriced.title}`],
    news: ["changes"],
  });
  expect(busy.news[0].detail).toMatchObject({ run: busy.run.id, added: 1, changed: 1, removed: 0 });
  expect(Object.values((await json("GET", `${SITE}/changes?type=changed`)).changes[0].before)).toEqual([oldPrice]);

  const sold = shop.books.pop();
  onPageTwo({ status: 503 });
  await step("a 503", {
    run: { state: "failed", error: { message: expect.stringContaining("503") } },
    news: ["failed"],
  });

  onPageTwo({ status: 429, headers: { "retry-after": "1" } }, 1);
  await step("a 429", { run: { state: "done" }, changes: [`removed ${sold.title}`], news: ["changes", "recovery"] });

  onPageTwo({ body: CAPTCHA_PAGE });
  await step("a captcha", { run: { state: "failed", verdict: "blocked" }, news: ["failed"] });

  shop.design = tablePage;
  shop.books.push(later);
  await step("a redesign", { run: { state: "failed", verdict: "drifted", held: true }, news: ["drift"] });
  const { status } = await json("GET", SITE);
  expect(status.health).toBe("drifted");

  // The held run must come from its kept pages.
  shop.fault = () => ({ body: listPage(books(5, 40)) });
  await json("PUT", `${SITE}/wrapper`, { version: status.proposal });
  await deployment.settle();
  shop.fault = () => undefined;
  await check("approval", {
    run: { state: "done", records: 21 },
    changes: [`added ${later.title}`],
    news: ["changes", "repair"],
  });
  await step("recovery", { run: { state: "done", verdict: "unchanged" } });

  shop.fault = () => ({ body: timetablePage() });
  await step("a stray page", { run: { state: "failed", verdict: "drifted" }, news: ["drift"] });
  await step("recovery by itself", { run: { state: "done" }, news: ["recovery"] });

  const last = await json("GET", `${SITE}/records`);
  expect([last.columns, titles(last.records)]).toEqual([columns, titles(shop.books)]);
  expect((await json("GET", SITE)).status).toMatchObject({ health: "ok", failures: 0, heldRuns: 0 });
  expect((await deployment.text(status.feedPath)).match(/<entry>/g)).toHaveLength(3);
}
