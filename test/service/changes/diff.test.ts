import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type Baseline, type DiffOptions, diffRecords } from "../../../lib/service/changes/diff.ts";

type Rows = Record<string, string | null>[];

/** Feeds listings to the diff one after another, as runs do. */
function watcher(usual: Partial<DiffOptions> = {}) {
  let known: Baseline | undefined;
  return (records: Rows, options: Partial<DiffOptions> & { wrapper?: number; emptied?: string[] } = {}) => {
    const listing = {
      columns: Object.keys(records[0] ?? {}),
      records,
      wrapper: options.wrapper ?? 1,
      emptied: options.emptied,
    };
    const { changes, baseline } = diffRecords(known, listing, { complete: true, ...usual, ...options });
    known = baseline;
    return { changes, key: baseline.key, told: changes.map(({ type, key }) => `${type} ${Object.values(key)}`) };
  };
}

const item = (name: string, more = {}) => ({ name: `The ${name} lamp`, link: `/${name}`, price: "$5", ...more });
const items = (names: string): Rows => [...names].map((name) => item(name));

describe("a column that a verdict emptied", () => {
  it.each([undefined, ["link"]])("is no change, on going or on coming back, with the key %j", (key) => {
    const watch = watcher({ key });
    watch(items("abcd"));
    const emptied = items("abcd").map((row, at) => (at < 3 ? { ...row, link: null } : { ...row, price: "$6" }));
    expect(watch(emptied, { emptied: ["link"] }).told).toEqual(["changed The d lamp"]);
    expect(watch([...items("abc"), item("d", { price: "$6" })]).told).toEqual([]);
  });
});

it("takes no link for changed that differs only in its tracking parameters", () => {
  const see = watcher();
  const listing = (visit: number, page = 1) =>
    [..."abcd"].map((name) =>
      item(name, {
        link: `/${name}?utm_content=${visit}`,
        more: [`https://x.example/${name}?p=${page}&gclid=${visit}`],
      }),
    );
  see(listing(1));
  expect(see(listing(2))).toMatchObject({ changes: [], key: ["link"] });
  expect(see(listing(3, 2)).changes.map(({ before }) => Object.keys(before))).toEqual(Array(4).fill(["more"]));
});

describe("the key", () => {
  it.each([
    ["link", (name: string) => item(name)],
    ["sku", (name: string) => ({ sku: `A${name.charCodeAt(0)}`, price: `$${name.charCodeAt(0)}` })],
  ])("stays the %s when a short list turns over, though the new records come from the same brands", (key, row) => {
    const see = watcher();
    const brands = ["Acme", "Borel", "Cinder", "Dovre", "Ekko", "Fjell"];
    const branded = (names: string): Rows => [...names].map((name, n) => ({ ...row(name), brand: brands[n] }));
    see(branded("abcdef"));
    const after = see(branded("ghijkl"));
    expect([after.key, after.changes.map(({ type }) => type)]).toEqual([
      [key],
      [...Array(6).fill("added"), ...Array(6).fill("removed")],
    ]);
  });

  const keyOf = (row: (n: number) => Rows[0]): string[] => watcher()([1, 2, 3, 4, 5, 6].map(row)).key;

  it("is an id before a link, a link before a title, and never a price, a rank or an age", () => {
    const plain = (n: number) => ({
      rank: `${n}.`,
      price: `$${n * 3}`,
      age: `${n} minutes ago`,
      title: `Lamp of size ${n}`,
    });
    expect(keyOf(plain)).toEqual(["title"]);
    expect(keyOf((n) => ({ ...plain(n), image: `/i/${n}.jpg`, link: `https://shop.example/${n}` }))).toEqual(["link"]);
    expect(keyOf((n) => ({ link: `/${n}`, id: `${n}` }))).toEqual(["id"]);
  });

  it("is a pair where no column does alone, and a table of figures' first column", () => {
    expect(
      keyOf((n) => ({ town: n > 3 ? "Ely" : "Rye", fuel: ["gas", "oil", "coal"][n % 3], price: `${n}.50` })),
    ).toEqual(["town", "fuel"]);
    expect(keyOf((n) => ({ year: `${2000 + n}`, rain: `${n}.5` }))).toEqual(["year"]);
  });

  it("gives way when it does not find the records again", () => {
    const see = watcher({ ignore: [] });
    const withSession = (session: number) => [..."abcd"].map((name) => item(name, { link: `/${name}?s=${session}` }));
    see(withSession(1));
    expect(see(withSession(2)).key).toEqual(["name"]);
  });

  it("can be set", () => {
    const see = watcher({ key: ["name"] });
    see(items("ab"));
    expect(see([item("a", { link: "/moved" }), item("b")]).told).toEqual(["changed The a lamp"]);
  });
});

describe("changes", () => {
  it("are none on the first run, then what was added, changed and removed", () => {
    const see = watcher();
    expect(see(items("abc")).changes).toEqual([]);
    expect(see([item("d"), item("b", { price: "$6" }), item("a")]).changes).toEqual([
      { type: "added", key: { link: "/d" }, record: item("d") },
      { type: "changed", key: { link: "/b" }, record: item("b", { price: "$6" }), before: { price: "$5" } },
      { type: "removed", key: { link: "/c" }, record: item("c") },
    ]);
  });

  it("leave out order, numbering, repeats and ignored columns", () => {
    const see = watcher({ ignore: ["views"] });
    const ranked = (names: string, views: string) =>
      [...names].map((name, at) => item(name, { rank: `${at + 1}.`, views }));
    see(ranked("abc", "10"));
    expect(see(ranked("dcbba", "11")).told).toEqual(["added /d"]);
  });

  it("remember what a cut run did not see, until a complete one has looked", () => {
    const see = watcher();
    see(items("abcd"));
    expect(see(items("ea"), { complete: false }).told).toEqual(["added /e"]);
    expect(see(items("eabc")).told).toEqual(["removed /d"]);
  });

  it("are not made by a wrapper that renames, gains or loses a column", () => {
    const see = watcher();
    see(items("abc"));
    const renamed = (name: string, cost = "$5") => ({ name: null, url: `/${name}`, cost, stock: "3" });
    expect(see([renamed("a"), renamed("b", "$7"), renamed("c")], { wrapper: 2 }).told).toEqual(["changed /b"]);
  });

  it("work with columns named like an object's own members", () => {
    const see = watcher();
    const rows = (value: string): Rows => JSON.parse(`[{"link":"/a","__proto__":"${value}","constructor":null}]`);
    see(rows("x"));
    expect(JSON.stringify(see(rows("y")).changes[0]?.before)).toBe('{"__proto__":"x"}');
  });

  it("turn any listing into the next, even where keys repeat or are missing", () => {
    const row = fc.record({ link: fc.constantFrom("/a", "/b", "/c", null), price: fc.constantFrom("$1", "$2", "$3") });
    const listing = fc.array(row, { minLength: 1 });
    const print = ({ link, price }: Rows[0]): string => `${link} ${price}`;
    const check = (before: Rows, after: Rows): void => {
      const see = watcher({ key: ["link"] });
      see(before);
      const copy = new Set(before.map(print));
      for (const { type, record, before: former } of see(after).changes) {
        if (type !== "added") expect(copy.delete(print({ ...record, ...former } as Rows[0]))).toBe(true);
        if (type !== "removed") copy.add(print(record as Rows[0]));
      }
      expect(copy).toEqual(new Set(after.map(print)));
    };
    fc.assert(fc.property(listing, listing, check), { seed: 6, numRuns: 500 });
  });

  it("are found among 100,000 records", () => {
    const see = watcher();
    const many = (first: number) => Array.from({ length: 100_000 }, (_, n) => item(`n${first + n}`));
    see(many(0));
    expect(see(many(1)).told).toEqual(["added /n100000", "removed /n0"]);
  });
});
