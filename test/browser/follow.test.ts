import { text } from "node:stream/consumers";
import { expect, it, onTestFinished, vi } from "vitest";
import { framed, goods } from "../support/answers.ts";
import { tpgrid } from "../support/cli.ts";
import { startOrigin } from "../support/origin.ts";

const LIST = `const body = new URLSearchParams("wood=soft&wood=hard");
const { items } = await (await fetch("/api/search", { method: "POST", body })).json();
app.innerHTML = "<ul>" + items.map((it) =>
  \`<li class="card"><h3><a href="\${it.url}">\${it.name}</a></h3><span class="price">$\${it.price}</span></li>\`).join("") + "</ul>";`;
const ITEM = `const it = await (await fetch("/api" + location.pathname)).json();
app.innerHTML = \`<h1>\${it.name}</h1><p class="price">$\${it.price}</p>
<table><tr><th>SKU</th><td>GS-\${it.id}</td></tr><tr><th>Shelf</th><td>\${it.stock}</td></tr></table>\`;`;

it("follows an app's records to pages that need scripts too, and offers the POST that gave them", async () => {
  const all = goods(5);
  const origin = await startOrigin(async (request) => {
    const { url } = request;
    const script = url === "/" ? LIST : ITEM;
    if (!url.startsWith("/api"))
      return { body: framed(`<div id="app"></div><script type="module">${script}</script>`) };
    const isSearch = (await text(request)) === "wood=soft&wood=hard";
    const value = isSearch ? { items: all } : all.find((good) => url.endsWith(good.url));
    return { body: JSON.stringify(value ?? {}), headers: { "content-type": "application/json" } };
  });
  onTestFinished(() => origin.stop());
  vi.stubEnv("TPGRID_BROWSER", process.env.CHROMIUM);
  const flags = ["--allow-private", "-f", "json", "--render", "--follow", "url", "--follow-schema", "sku"];
  const { stdout, stderr } = await tpgrid(["extract", origin.url, ...flags]);
  expect(JSON.parse(stdout), stderr).toMatchObject(all.map(({ id }) => ({ sku: `GS-${id}`, _detail_state: "ok" })));
  expect(stderr).toContain(`POST ${origin.url}/api/search with the form {"wood":["soft","hard"]}`);
});
