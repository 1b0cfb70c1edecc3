import { pathToFileURL } from "node:url";
import { afterAll, expect, it } from "vitest";
import { BadPageError, NoCollectionError } from "../../lib/engine/errors.ts";
import { EngineThreads } from "../../lib/local/engine-threads.ts";
import { inlineEngine } from "../../lib/service/engine.ts";
import { books, listPage } from "../support/shop.ts";

const threads = new EngineThreads(pathToFileURL("dist/engine-thread.js"));
afterAll(() => threads.stop());

const page = (records: number) => ({ html: Buffer.from(listPage(books(records))), url: "https://shop.example/" });

it("gives what the engine gives on the caller's thread, a long list of records included", async () => {
  const [far, near] = await Promise.all(
    [threads, inlineEngine()].map(async (engine) => {
      const wrapper = await engine.run("learn", [await engine.open(page(8))]);
      return engine.run("verifyPage", wrapper, await engine.open(page(2100)), false);
    }),
  );
  expect(far.extraction.records).toHaveLength(2100);
  expect(far).toEqual(near);
});

it("throws the engine's own errors", async () => {
  const refusal = await threads.open({ html: "" }).catch((error) => error);
  expect(refusal).toBeInstanceOf(BadPageError);
  expect(refusal).toMatchObject({ name: "BadPageError", code: "empty-page", message: expect.stringMatching(/empty/) });
  await expect(threads.run("learn", await threads.open({ html: "<p>Hello" }))).rejects.toThrow(NoCollectionError);
});

it("parses a page again once its tree has made room for others", async () => {
  const pages = await Promise.all(
    Array.from({ length: 80 }, (_, n) => threads.open({ html: `<title>No. ${n}</title>Hi` })),
  );
  expect((await threads.run("analyze", pages[0])).title).toBe("No. 0");
});

it("takes a small page while large ones wait", async () => {
  const done = [];
  const large = () => threads.open({ html: "<p>word</p>".repeat(100_000) }).then(() => done.push("large"));
  await Promise.all([large(), large(), large(), large(), threads.open(page(3)).then(() => done.push("small"))]);
  expect(done[0]).toBe("small");
});

it("fails only the call whose thread died", async () => {
  const script = `import { parentPort } from "node:worker_threads";
    parentPort.on("message", ({ given }) => given[0].opened.html ? parentPort.postMessage({ value: {}, lists: [] }) : process.exit())`;
  const frail = new EngineThreads(new URL(`data:text/javascript,${encodeURIComponent(script)}`));
  await expect(frail.open({ html: "" })).rejects.toThrow("stopped");
  expect(await frail.open({ html: "a" })).toEqual({ opened: { html: "a" } });
  await frail.stop();
});
