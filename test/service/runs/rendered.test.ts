import { expect, it } from "vitest";
import type { RenderJob } from "../../../lib/fetch/index.ts";
import { SITE, watchedShop } from "../../support/watched-shop.ts";

/** A shop with a stand-in for the browser, which gives each page back with what it is told to have noticed. */
async function rendered(settings: object, rendering: object) {
  const watched = await watchedShop({ count: 5, render: true, ...settings });
  const jobs: RenderJob[] = [];
  watched.system.services.renderer = {
    async render(job) {
      const { document, cookies, robots } = job;
      jobs.push(job);
      const html = Buffer.from(document.base64, "base64").toString();
      return { url: document.url, status: 200, html, cookies, robots, rendering: { notices: [], ...rendering } };
    },
  };
  return { ...watched, jobs };
}

it("calls no record removed where the browser had to stop", async () => {
  const { run, status } = await rendered({}, { cut: "Time was up" });
  const reason = "Time was up, so no record counts as removed.";
  expect(await run()).toMatchObject({ complete: false, cut: "browser", reasons: expect.arrayContaining([reason]) });
  expect((await status()).notices).toEqual([expect.stringContaining("did not get to the list's end")]);
});

it("offers the source for as long as the site is rendered", async () => {
  const source = { url: "https://shop.example/api" };
  const { system, run, status } = await rendered({}, { source, notices: ["There is a JSON request."] });
  await run();
  expect(await status()).toMatchObject({ source, notices: ["There is a JSON request."] });
  await system.call("PATCH", SITE, { render: null });
  expect((await status()).source).toBeUndefined();
});

it("renders every time, with the start URL's fragment, and no crawl", async () => {
  const { shop, system, run, jobs } = await rendered({ url: "#/offers", render: { click: ".more" } }, {});
  await run();
  await run();
  await system.call("POST", `${SITE}/crawls`, { maxPages: 1 });
  await system.drain();
  const expected = { document: { url: `${shop.url}#/offers` }, settings: { click: ".more" } };
  expect(jobs).toMatchObject([expected, expected]);
});
