import { expect, it, onTestFinished } from "vitest";
import { reachLists } from "../e2e/reach-scenario.ts";
import { startShed } from "../support/goods-shed.ts";
import { startCloud } from "./harness/index.ts";

it("reads JSON, feeds, forms, further pages and sitemaps with the template's bundles and permissions", async () => {
  const [cloud, shed] = [await startCloud({ allowPrivate: true }), await startShed()];
  onTestFinished(async () => void (await Promise.all([cloud.stop(), shed.origin.stop()])));
  await reachLists(
    {
      json: (method, path, body) => cloud.json(path, method, body),
      upload: (key, content) => cloud.upload(key, content),
      settle: () => cloud.drain(),
    },
    shed,
  );
  expect([...cloud.denied, ...cloud.errors, ...cloud.deadLetters]).toEqual([]);
});
