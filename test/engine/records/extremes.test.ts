import { describe, expect, it } from "vitest";
import { each, recordsOf, things } from "./pages.ts";

describe("values with long runs of one character", () => {
  it.each(["1", "1 ", "1,"])("reads 3,000 of %j after a label", (run) => {
    const size = (n: number): string => `${run.repeat(3000)}${n}xy`;
    const cards = each(
      8,
      (t) => `<li><h2>${t.name}</h2><p><span class=k>Size</span> <span class=v>${size(t.n)}</span></p></li>`,
    );
    expect(recordsOf(`<ul>${cards}</ul>`, { collection: 1 }).map((record) => Object.values(record).at(-1))).toEqual(
      things(8).map(({ n }) => size(n)),
    );
  });
});
