import { expect, it } from "vitest";
import { shownText } from "../../../lib/engine/dom/content.ts";
import { parsePage } from "../../../lib/engine/dom/page.ts";
import { Ranking } from "../../../lib/engine/records/detect/rank.ts";
import { evenness } from "../../../lib/engine/records/detect/signals.ts";
import { each, pageOf, things } from "./pages.ts";

it("finds rows cut out of step less even than the same rows cut at a record's start", () => {
  const rows = each(8, (t) => `<tr><td>${t.name}<td>${t.price}<tr><td colspan=2><i>${t.maker}</i>`);
  const { blocks } = new Ranking(parsePage(pageOf(`<table>${rows}<tr><td>More<td>…</table>`)));
  const startingAt = (text: string) =>
    blocks.find(({ spans: [span] }) => span.length > 1 && shownText(span).startsWith(text));
  const [{ name, maker }] = things(1);
  expect(evenness(startingAt(maker))).toBeLessThan(evenness(startingAt(name)));
});
