import { describe, expect, it } from "vitest";
import { parseHtml } from "../../../lib/engine/dom/parse.ts";
import { textOf } from "../../../lib/engine/dom/query.ts";
import { select } from "../../../lib/engine/dom/select.ts";

const document = parseHtml(
  `<UL ID=fruit><li class="ripe  big">Fig<li><A HREF="/plum?a&b">Plum</A><li></UL>
   <table><tr><td>1<td>2</table><svg viewBox="0 0 1 1"><text>Pear</text></svg><template><li>Inert</template>`,
);

describe("select", () => {
  it.each([
    ["#fruit > li.big", ["Fig"]],
    ['a[href="/plum?a&b"]', ["Plum"]],
    ["html > body > table > tbody td:nth-child(2)", ["2"]],
    ["li:has(a), .ripe", ["Fig", "Plum"]],
    ["li:not(:empty)", ["Fig", "Plum"]],
    ["svg[viewBox] text", ["Pear"]],
    ["video", []],
  ])("finds %s in the browser's tree", (css, texts) => {
    expect(select(document, css).map(textOf)).toEqual(texts);
  });

  it("returns the page's own elements", () => {
    expect(select(document, ":root")[0]).toBe(document.root);
  });

  it.each(["li[", "li:sometimes", " "])("refuses %j", (css) => {
    expect(() => select(document, css)).toThrow(expect.objectContaining({ code: "bad-selector" }));
  });
});
