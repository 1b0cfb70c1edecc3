import { expect, it, onTestFinished } from "vitest";
import { ApiClient } from "../../lib/client/index.ts";
import { consoleProxy } from "../../lib/local/console-proxy.ts";
import { startOrigin } from "../support/origin.ts";

it("tells the API that a browser's tab is asking, which decides where a restored page's links lead", async () => {
  const stack = await startOrigin(({ headers }) => ({ body: headers.accept }));
  onTestFinished(() => stack.stop());
  const answer = await consoleProxy(new ApiClient(stack.url)).request("http://127.0.0.1/v1/snapshots/a1/restored", {
    headers: { host: "127.0.0.1", accept: "text/html,*/*" },
  });
  expect(await answer.text()).toBe("text/html,*/*");
});
