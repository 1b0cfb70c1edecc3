import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { open } from "node:fs/promises";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, expect, it } from "vitest";
import { streamLog } from "../../lib/local/log.ts";
import { type System, startSystem } from "../../lib/local/system.ts";
import { books, listPage, tablePage } from "../support/shop.ts";

let data: string;
let system: System;
beforeEach(async () => {
  data = mkdtempSync(join(tmpdir(), "tpgrid-system-"));
  system = await startSystem({ data });
  mkdirSync(join(data, "inbox", "shop"));
});
afterEach(async () => {
  await system.stop();
  rmSync(data, { recursive: true });
});

const inInbox = (name) => join(data, "inbox", "shop", name);

async function read(path) {
  await system.idle();
  return (await fetch(`${system.url}/v1/sites/shop/${path}`)).json();
}

it("keeps records over a restart, and takes what was dropped meanwhile, once", async () => {
  writeFileSync(inInbox("1.html"), listPage());
  expect((await read("records")).records).toHaveLength(8);
  await system.stop();
  writeFileSync(inInbox("2.html"), listPage(books(3, 8)));
  utimesSync(inInbox("1.html"), new Date(), new Date());
  system = await startSystem({ data });
  expect((await read("records")).records).toHaveLength(11);
  expect((await read("uploads")).uploads).toHaveLength(2);
  expect(readdirSync(join(data, "uploads"))).toEqual([]);
});

it("takes a folder that replaces a site's, by a link and with older files, as the later upload", async () => {
  mkdirSync(join(data, "older"));
  writeFileSync(join(data, "older", "1.html"), listPage(books(5)));
  await sleep(20);
  writeFileSync(inInbox("1.html"), listPage());
  expect((await read("records")).records).toHaveLength(8);
  renameSync(inInbox(""), join(data, "gone"));
  symlinkSync(join(data, "older"), join(data, "inbox", "shop"), "junction");
  expect((await read("records")).records).toHaveLength(5);
});

it("logs a repair once, however many jobs find it unsent", async () => {
  const lines = [];
  await system.stop();
  system = await startSystem({ data, log: streamLog({ write: (line) => lines.push(JSON.parse(line)) }) });
  writeFileSync(inInbox("0.html"), listPage());
  await system.idle();
  for (const n of [1, 2, 3]) writeFileSync(inInbox(`${n}.html`), tablePage(books(8, n)));
  await system.idle();
  expect(lines.filter(({ announcement, type }) => announcement && type !== "changes")).toMatchObject([
    { type: "repair", site: "shop" },
  ]);
});

it("waits for a file that is still being written", async () => {
  const page = listPage();
  const file = await open(inInbox("slow.html"), "w");
  await file.write(page.slice(0, page.length / 2));
  await sleep(process.platform === "linux" ? 5000 : 1000);
  await file.write(page.slice(page.length / 2));
  await file.close();
  expect((await read("uploads")).uploads).toMatchObject([{ state: "extracted", records: 8 }]);
});

it("takes a page at an upload address, with its URL", async () => {
  const body = JSON.stringify({ name: "list.html", url: "https://shop.example/all" });
  const { url, headers } = await (await fetch(`${system.url}/v1/sites/shop/uploads`, { method: "POST", body })).json();
  expect((await fetch(url, { method: "PUT", headers, body: listPage() })).status).toBe(200);
  expect((await read("records")).records[0].url).toBe("https://shop.example/book/1000");
});

it("refuses foreign Host and Origin headers, and paths outside its folder", async () => {
  const status = (headers, path = "/v1/pages") =>
    new Promise((resolve) => get(system.url + path, { headers }, (answer) => resolve(answer.resume().statusCode)));
  expect(await status({ origin: system.url })).toBe(200);
  expect(await status({ host: "rebound.example" })).toBe(403);
  expect(await status({ origin: "https://other.example" })).toBe(403);
  expect(await status({ origin: "null" })).toBe(403);
  expect(await status({ "sec-fetch-site": "cross-site", "sec-fetch-dest": "image" })).toBe(403);
  expect(await status({}, "/local/download?key=../format")).toBe(400);
  expect(await status({}, `/local/download?key=${"a".repeat(300)}`)).toBe(404);
});

it("names a folder in use, a taken port and a later format", async () => {
  await expect(startSystem({ data })).rejects.toThrow(/Another tpgrid is using/);
  const other = join(data, "other");
  await expect(startSystem({ data: other, port: Number(new URL(system.url).port) })).rejects.toThrow(/is taken/);
  writeFileSync(join(other, "format"), "99\n");
  await expect(startSystem({ data: other })).rejects.toThrow(/has format 99/);
});

it("does not start with a proxy that no fetch could use", async () => {
  await expect(startSystem({ data: join(data, "other"), proxy: "127.0.0.1:1" })).rejects.toThrow("http or https URL");
});
