// As on AWS, where an upload's version in the inbox is its kept page.
import { expect, it, onTestFinished } from "vitest";
import { testSystem } from "../support/services.ts";
import { books, listPage } from "../support/shop.ts";

const SITE = "/v1/sites/shop";
const [{ title }] = books();

async function uploaded() {
  const system = await testSystem();
  onTestFinished(() => system.close());
  const { version } = system.drop("shop/a.html", listPage()).job;
  system.inbox.get(version).lasts = true;
  await system.drain();
  const [{ _snapshot }] = (await system.get(`${SITE}/records`)).records;
  return { system, version, snapshot: `/v1/snapshots/${_snapshot}` };
}

it("gives an upload in every form, and reads it again, with no copy of it", async () => {
  const { system, snapshot } = await uploaded();
  expect([...system.objects.keys()].filter((key) => key.startsWith("pages/"))).toEqual([]);
  expect(await system.get(`${snapshot}/original`)).toBe(listPage());
  for (const form of ["xtm", "restored"]) expect(await system.get(`${snapshot}/${form}`)).toContain(title);

  await system.call("PATCH", SITE, { currency: "CAD" });
  await system.drain();
  const [, file] = [...system.objects].find(([key]) => key.startsWith("records/"));
  expect(file.toString()).toContain('"currency":"CAD"');
});

it("keeps the records, and goes on learning, when a version is deleted", async () => {
  const { system, version, snapshot } = await uploaded();
  system.inbox.set(version, undefined);
  for (const form of ["original", "xtm", "restored"]) {
    expect((await system.call("GET", `${snapshot}/${form}`)).status).toBe(404);
  }
  expect((await system.call("POST", `${SITE}/extractions`)).status).toBe(202);
  await system.drain();
  expect((await system.get(`${SITE}/records`)).records).toHaveLength(8);

  expect((await system.call("PATCH", SITE, { schema: ["title", "price"] })).status).toBe(200);
  await system.ingest("shop/a.html", listPage(books(9)));
  const { columns, records } = await system.get(`${SITE}/records`);
  expect([columns, records.length]).toEqual([["title", "price"], 9]);
});
