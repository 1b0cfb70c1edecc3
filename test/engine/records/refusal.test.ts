import { describe, expect, it } from "vitest";
import type { Page } from "../../../lib/engine/dom/page.ts";
import { NoCollectionError } from "../../../lib/engine/errors.ts";
import { learn } from "../../../lib/engine/records/index.ts";
import { card, each, links, SITE, type Thing, things } from "./pages.ts";

/** A site's menus, in markup that does not say what they are. */
const DEPARTMENTS = each(
  8,
  (t) =>
    `<div class="x1"><h4><a href="/${t.maker}">${t.maker}</a></h4>${links(...things(9, 9 * t.n).map(({ name }) => name))}</div>`,
);
const SMALL_PRINT = links(...things(40, 9).map(({ name }) => name));

function framed(path: string, heading: string, content: string, head = ""): Page {
  return {
    url: SITE + path,
    html: `<title>${heading}</title>${head}<div>${DEPARTMENTS}</div><div><h1>${heading}</h1>${content}</div><div>${SMALL_PRINT}</div>`,
  };
}

const tile = (t: Thing): string => `<div class="tile"><img src="/${t.n}.png"><h3>${t.name}</h3><p>${t.about}</p></div>`;
const data = (value: unknown): string => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;
const OFFERS = things(12).map(({ n, name, maker, price }) => ({ name, maker, price, url: `/p/${n}`, sku: `K${n}` }));
const ESSAY = each(40, (t) => `<p>${t.about}</p>`);

describe("a page with a site's menus around it", () => {
  it.each([
    ["a form to sign in", framed("/login", "Sign in", '<form><input name="user"><input type="password"></form>')],
    ["a short notice", framed("/done", "Thank you", "<p>We will write to you soon.</p>")],
    ["selling points", framed("/", "Made to last", `<h2>Why us</h2><div>${each(4, tile)}</div>`)],
    [
      "a product above similar ones",
      framed(
        "/kettle",
        "Copper kettle",
        `<p>$40.00</p>${each(2, (t) => `<p>${t.about}</p>`)}<h2>You may also like</h2><ul>${each(6, card)}</ul>`,
      ),
    ],
    [
      "a product with its variants in data",
      framed("/kettle", "Copper kettle", "<p>$40.00</p>", data({ "@type": "ProductGroup", hasVariant: OFFERS })),
    ],
    ["an essay with a list in its data", framed("/copper", "Copper", ESSAY, data({ items: OFFERS }))],
  ])("is refused where it holds %s", (_, page) => {
    expect(() => learn(page)).toThrow(NoCollectionError);
  });

  it("is read where it holds a short list", () => {
    const { columns } = learn(framed("/kettles", "Kettles", `<ul>${each(6, card)}</ul>`));
    expect(columns.map(({ name }) => name)).toEqual(["title", "url", "brand", "price"]);
  });

  it("is read from its data where a script brings the list", () => {
    expect(learn(framed("/kettles", "Kettles", "", data({ items: OFFERS }))).records.kind).toBe("embedded");
  });
});
