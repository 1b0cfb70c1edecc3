import { expect, it, onTestFinished } from "vitest";
import { testSystem } from "../support/services.ts";
import { articlePage } from "../support/shop.ts";

const EXPORT = "/v1/pages?format=jsonl";
const parsed = (lines: unknown) =>
  String(lines)
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

async function newsroom(count: number) {
  const system = await testSystem();
  onTestFinished(system.close);
  for (let day = 1; day <= count; day++) {
    const page = articlePage({ title: `Story ${day}`, date: `${day} March 2026` });
    system.drop(`coast/${day}.html`, page, { "source-url": `https://coast.example/news/${day}` });
  }
  await system.drain();
  return system;
}

it("gives the pages that a search finds, with address, dates, category and Markdown", async () => {
  const system = await newsroom(3);
  const { headers, body } = await system.call("GET", `${EXPORT}&from=2026-03-02`);
  expect(headers.get("content-type")).toBe("application/x-ndjson");
  expect(parsed(body)).toMatchObject(
    [3, 2].map((day) => ({
      url: `https://coast.example/news/${day}`,
      published: { date: `2026-03-0${day}` },
      category: "news",
      markdown: expect.stringContaining("The harbour froze over"),
    })),
  );
  expect(await system.call("GET", `${EXPORT}&site=nobody`)).toMatchObject({ status: 200, body: "" });
});

it("leaves to jobs what would outlast an answer, and each page is there once", async () => {
  const system = await newsroom(9);
  const whole = await system.get(EXPORT);
  const { engine } = system.services;
  const slowly = (...task) => {
    system.advance(4000);
    return engine.run(...task);
  };
  system.services.engine = { ...engine, open: (page) => engine.open(page), run: slowly };
  for (const _ of ["starts it", "waits"]) expect((await system.call("GET", EXPORT)).status).toBe(202);
  expect(system.jobs).toHaveLength(1);
  system.services.engine = engine;

  // A repeat of the first job has time for more than the first had.
  const [first] = system.jobs.splice(0);
  await system.deliver(first, () => 0);
  const times = [60_000];
  await system.deliver(first, () => times.pop() ?? 0);
  await system.drain({ remainingMs: () => 0 });
  const { status, headers } = await system.call("GET", EXPORT);
  expect([status, String(system.objects.get(headers.get("location").replace("memory:", "")))]).toEqual([303, whole]);
  expect(parsed(whole)).toHaveLength(9);
});
