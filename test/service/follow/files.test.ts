import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { coverOf } from "../../support/detail-shop.ts";
import { DAY_MS, followedShop, SITE } from "./followed-shop.ts";

const sha256 = (content: Buffer | string) => createHash("sha256").update(content).digest("hex");
const kept = (system) => [...system.objects.keys()].filter((key) => key.startsWith("files/"));

it("keeps each content once, fetches each address once, and serves the file that a record names", async () => {
  const { shop, system, run, records } = await followedShop({ download: "image" });
  await run();
  const [{ image_file, image_sha256, _file_error }] = await records();
  expect([image_sha256, _file_error]).toEqual([sha256(coverOf("1000")), null]);
  expect(image_file).toBe(`${SITE}/files/${image_sha256}.png`);
  expect([kept(system).length, shop.asked("/covers/").length]).toEqual([3, 6]);
  const answer = await system.call("GET", image_file);
  expect([answer.status, answer.headers.get("location")]).toEqual([303, `memory:files/site=shop/${image_sha256}`]);
  await run();
  expect(shop.asked("/covers/")).toEqual([]);
});

it("needs no detail pages, and takes no name from an address or a header", async () => {
  const { shop, system, run, column } = await followedShop({ follow: null, download: ["url"] });
  shop.books[0].path = "/files/..%2F..%2F..%2Foutside.exe";
  const headers = { "content-disposition": 'attachment; filename="../../outside.sh"', "content-type": "text/plain" };
  shop.detailFault = (path) => ({ body: `%PDF-1.4 ${path}`, headers });
  await run();
  expect(await column("url_file")).toEqual(Array(6).fill(expect.stringMatching(/\/files\/[0-9a-f]{64}\.pdf$/)));
  expect(kept(system)).toEqual(Array(6).fill(expect.stringMatching(/^files\/site=shop\/[0-9a-f]{64}$/)));
  expect((await system.call("GET", `${SITE}/files/..%2F..%2Fstate.png`)).status).toBe(400);
  expect((await system.call("GET", `${SITE}/files/${"0".repeat(64)}.png`)).status).toBe(404);
});

it.each([
  ["too large", { body: Buffer.alloc(2000), headers: { "content-type": "image/png" } }, /larger|more than/],
  ["a login page", { body: "<!doctype html><title>Sign in</title><form></form>" }, /web page/],
  ["empty", { body: "" }, /empty/],
  ["missing", { status: 404 }, /404/],
])("marks a record whose file is %s, and calls its arrival no change", async (_, reply, reason) => {
  const { shop, run, records } = await followedShop({ download: { columns: ["image"], maxFileBytes: 1000 } });
  shop.detailFault = (path) => (path === "/covers/1001.png" ? reply : undefined);
  expect((await run()).state).toBe("done");
  expect((await records())[1]).toMatchObject({ image_file: null, _file_error: expect.stringMatching(reason) });
  shop.detailFault = () => undefined;
  expect((await run()).told).toEqual([]);
  expect((await records())[1]).toMatchObject({ image_sha256: sha256(coverOf("1001")), _file_error: null });
});

it.each([[{ maxFiles: 4 }], [{ maxBytes: 150 }]])(
  "stops at the budget %o, and goes on in the next run",
  async (budget) => {
    const { run, column } = await followedShop({ download: { columns: ["image"], ...budget } });
    expect((await run()).files).toMatchObject({ due: 6, fetched: 4, pending: 2 });
    expect((await run()).files).toMatchObject({ due: 2, fetched: 2, pending: 0 });
    expect(await column("image_file")).not.toContain(null);
  },
);

it("with when: always asks conditionally, and reports a file that changed", async () => {
  const { shop, run } = await followedShop({ download: { columns: ["image"], when: "always" } });
  shop.etags = true;
  await run();
  shop.detailFault = (path) => (path === "/covers/1001.png" ? { body: coverOf("1002") } : undefined);
  expect((await run()).lines).toMatchObject([{ type: "changed", record: { image_sha256: sha256(coverOf("1002")) } }]);
  expect(shop.notModified).toBe(5);
});

it("renews the files of listed records before they expire, and names none that has", async () => {
  const { shop, system, run, column } = await followedShop({ download: "image", config: { pageDays: 10 } });
  await run();
  shop.detailFault = (path) => (path === "/covers/1001.png" ? { status: 501 } : undefined);
  system.advance(6 * DAY_MS);
  expect((await run()).files).toMatchObject({ fetched: 6, failed: 1 });
  expect(await column("image_file")).not.toContain(null);
  system.advance(4.5 * DAY_MS);
  await run();
  expect((await column("image_file")).map((file) => file === null)).toEqual([false, true, false, false, false, false]);
});

it("says so where it names no column", async () => {
  const listOnly = await followedShop({ follow: null, download: "pdf" });
  expect((await listOnly.run()).error.message).toMatch(/^"pdf" is not one of the columns/);
  const followed = await followedShop({ download: "pdf" });
  expect((await followed.run()).notices).toContain('The download setting names "pdf", which is not a column.');
});
