import { expect, it, onTestFinished } from "vitest";
import { followToDetails } from "../e2e/follow-scenario.ts";
import { startDetailShop } from "../support/detail-shop.ts";
import { startCloud } from "./harness/index.ts";

it("follows a shop to its detail pages with the template's bundles and permissions", async () => {
  const [cloud, shop] = [await startCloud({ allowPrivate: true }), await startDetailShop()];
  onTestFinished(async () => void (await Promise.all([cloud.stop(), shop.origin.stop()])));
  const settle = () => cloud.drain({ twice: true });
  const stored = async (Prefix?: string) =>
    (await cloud.aws.s3.listObjectsV2({ Bucket: cloud.template.outputs.DataBucket, Prefix })).Contents ?? [];

  await followToDetails(
    {
      json: (method, path, body) => cloud.json(path, method, body),
      async bytes(path) {
        const answer = await cloud.request(path);
        const final = answer.status === 303 ? await fetch(answer.headers.get("location")) : answer;
        return Buffer.from(await final.arrayBuffer());
      },
      settle,
      kill: () => cloud.lambda("extract").kill(),
    },
    shop,
  );

  expect(await stored("files/")).toHaveLength(3);
  await cloud.json("/v1/sites/shop?purge=true", "DELETE");
  await settle();
  expect(await stored()).toEqual([]);
  expect([...cloud.denied, ...cloud.deadLetters]).toEqual([]);
  expect(cloud.errors).toEqual([expect.stringContaining("SIGKILL")]);
});
