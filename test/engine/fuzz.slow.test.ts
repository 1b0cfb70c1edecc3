import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import * as tpgrid from "../../lib/index.ts";
import { seeded } from "../support/faults.ts";
import { mutatedJson, mutatedPage } from "../support/mutate.ts";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 25);
const example = (name: string): string => readFileSync(`examples/${name}`, "utf8");
const books = tpgrid.learn({ html: example("books.html") });

/** Runs each job, and gives those that threw anything but an error meant for the user. */
function crashes(jobs: Record<string, () => unknown>): string[] {
  return Object.entries(jobs).flatMap(([name, job]) => {
    try {
      job();
      return [];
    } catch (error) {
      return error instanceof tpgrid.TpgridError ? [] : [`${name}: ${error.stack}`];
    }
  });
}

const withWrapper = (wrapper, page) => ({
  extract: () => tpgrid.extract(wrapper, page, { typed: true, tree: true }),
  locate: () => tpgrid.locate(wrapper, page),
  verify: () => tpgrid.verify(wrapper, page),
  repair: () => tpgrid.repair(wrapper, page),
  toSelectors: () => tpgrid.toSelectors(wrapper),
});

describe.each(readdirSync("examples").filter((name) => name.endsWith(".html")))("%s", (name) => {
  const html = example(name);
  const own = tpgrid.findCollections({ html })[0]?.wrapper ?? books;

  it("crashes no engine function when it is mutated, and gives wrappers that can be read back", () => {
    const random = seeded(html.length);
    for (let round = 0; round < ROUNDS; round++) {
      const page = { html: mutatedPage(html, random), url: "https://example.org/list" };
      const readBack = ({ wrapper }) =>
        expect(() => tpgrid.readWrapper(JSON.parse(JSON.stringify(wrapper)))).not.toThrow();
      const found = crashes({
        ...withWrapper(own, page),
        findCollections: () => tpgrid.findCollections(page).forEach(readBack),
        learn: () => expect(tpgrid.extract(tpgrid.learn(page), page).records).not.toEqual([]),
        explainGrid: () => tpgrid.explainGrid(page),
        analyze: () => tpgrid.analyze(page),
        xtm: () => expect(tpgrid.fromXtm.bind(null, tpgrid.toXtm(page))).not.toThrow(),
      });
      expect(found, `round ${round}`).toEqual([]);
    }
  });

  it("crashes no engine function when its wrapper is mutated", () => {
    const random = seeded(html.length);
    const pages = [html, example("books-redesigned.html")].map((source) => tpgrid.parsePage({ html: source }));
    for (let round = 0; round < ROUNDS * 3; round++) {
      const wrapper = mutatedJson(own, random);
      const found = crashes({
        readWrapper: () => tpgrid.readWrapper(wrapper),
        ...withWrapper(wrapper, pages[round % 2]),
      });
      expect(found, `round ${round}`).toEqual([]);
    }
  });
});
