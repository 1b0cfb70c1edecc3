import { expect, it, onTestFinished } from "vitest";
import { goods } from "../support/answers.ts";
import { testSystem } from "../support/services.ts";

it("takes a JSON answer as the page, and shows it as text", async () => {
  const system = await testSystem();
  onTestFinished(system.close);
  const answer = { items: goods(4), note: "a <b> c", meta: { next_cursor: "c4" } };
  const { body } = await system.call("POST", "/v1/extract?url=https://shed.example/api", answer);
  expect(body).toMatchObject({
    records: { length: 4 },
    next: "https://shed.example/api?cursor=c4",
    more: '"next_cursor":"c4"',
  });
  expect((await system.call("POST", "/v1/inspect", answer)).body.html).toContain("a &lt;b&gt; c");
  expect((await system.call("POST", "/v1/extract", { url: "https://shed.example/" })).status).toBe(400);
});
