// A site is held against a plain model while a person edits, relearns, goes back and forward, and its design changes.
import { expect, it } from "vitest";
import { seeded } from "../support/faults.ts";
import { books, listPage, tablePage, tilePage } from "../support/shop.ts";
import { SITE, watchedShop } from "../support/watched-shop.ts";

const STEPS = 30;
const SEEDS = Array.from({ length: Number(process.env.MODEL_SEEDS ?? 4) }, (_, n) => n + 1);
const CHEAP = 35;

type Book = ReturnType<typeof books>[number];
/** What a version gives: what each column means, in their order, and whether it keeps only the cheap books. */
type Table = { columns: [name: string, meaning: string][]; onlyCheap?: boolean };

const FIRST: Table = { columns: ["title", "url", "author", "price"].map((name) => [name, name]) };
const nameOf = ({ columns }: Table, meaning: string) => columns.find((column) => column[1] === meaning)?.[0];
const shownBy = (table: Table, all: Book[]) =>
  all.filter(({ price }) => !table.onlyCheap || Number(price.slice(1)) < CHEAP);

async function explore(seed: number, isUploaded: boolean): Promise<void> {
  const random = seeded(seed);
  const any = <T>(items: T[]): T => items[Math.floor(random() * items.length)];
  const { shop, system, run, status } = await watchedShop({ count: 14 });
  shop.perPage = 9;
  const tables = new Map<number, Table>([[1, FIRST]]);
  /** The books on each run or upload, by a record's `_run` or `_fetched_at`. */
  const sources = new Map<string, Book[]>();
  const trail: string[] = [];
  let [table, fresh] = [FIRST, 0];

  async function change(body: object, next: Table): Promise<void> {
    const before = (await system.get(`${SITE}/wrappers`)).wrappers[0].version;
    const answer = await system.call("PUT", `${SITE}/wrapper`, body);
    expect(answer.status, JSON.stringify(answer.body)).toBe(200);
    if (!("version" in body)) expect(answer.body.current).toBe(before + 1);
    table = next;
    tables.set(answer.body.current, table);
  }

  const renamed = (rename: Record<string, string>) =>
    change({ rename }, { ...table, columns: table.columns.map(([name, meaning]) => [rename[name] ?? name, meaning]) });

  async function publish(): Promise<void> {
    const wasServed = sources.get((await system.get(`${SITE}/records`)).records[0]?._run);
    const { heldRuns, updating } = await status();
    if (sources.size > 0) {
      shop.books = shop.books.with(1, { ...shop.books[1], price: `$${10 + ++fresh}.25` });
      if (random() < 0.5) shop.books = [...shop.books.slice(1), ...books(1, 14 + fresh)];
    }
    if (isUploaded) {
      const fetchedAt = new Date(Date.now() + trail.length * 60_000).toISOString();
      sources.set(fetchedAt, shop.books);
      const metadata = { "fetched-at": fetchedAt, "source-url": shop.url };
      return system.ingest(`shop/${any(["a", "b"])}.html`, shop.design(shop.books), metadata);
    }
    const { id, published, changes } = await run();
    sources.set(id, shop.books);
    if (!published || !wasServed || heldRuns > 0 || updating) return;
    const [before, now] = [shownBy(table, wasServed), shownBy(table, shop.books)];
    const partner = (book: Book, among: Book[]) => among.find(({ path }) => path === book.path);
    expect(changes).toEqual({
      added: now.filter((book) => !partner(book, before)).length,
      changed: now.filter((book) => (partner(book, before) ?? book).price !== book.price).length,
      removed: before.filter((book) => !partner(book, now)).length,
    });
  }

  const actions: Record<string, () => Promise<unknown> | undefined> = {
    publish,
    publishAgain: publish,
    redesign() {
      shop.design = any([listPage, tablePage, tilePage]);
      return publish();
    },
    rename: () => renamed({ [any(table.columns)[0]]: `name${++fresh}` }),
    tradeNames() {
      const [a, b] = [nameOf(table, "title"), nameOf(table, "url")];
      return renamed({ [a]: b, [b]: a });
    },
    drop() {
      const name = nameOf(table, any(["author", "shop"]));
      return (
        name && change({ drop: [name] }, { ...table, columns: table.columns.filter((column) => column[0] !== name) })
      );
    },
    add() {
      if (nameOf(table, "shop")) return undefined;
      return change(
        { add: [{ name: "shop", value: "Corner" }] },
        { ...table, columns: [...table.columns, ["shop", "shop"]] },
      );
    },
    filter: () =>
      change(
        { where: table.onlyCheap ? "" : `${nameOf(table, "price")} < ${CHEAP}` },
        { ...table, onlyCheap: !table.onlyCheap },
      ),
    relearn: () => change({ relearn: true }, table),
    chooseVersion() {
      const version = any([...tables.keys()]);
      trail.push(String(version));
      return change({ version }, tables.get(version));
    },
    rollBack: () => change({ version: 1 }, FIRST),
    async approve() {
      const { proposal } = await status();
      if (proposal) await change(any([{ version: proposal }, { mapping: {} }]), table);
    },
  };

  async function check(): Promise<void> {
    // At times the next step comes while the work of this one still waits.
    if (random() < 0.7) await system.drain();
    for (const { version, basedOn } of (await system.get(`${SITE}/wrappers?limit=50`)).wrappers.reverse()) {
      if (!tables.has(version)) tables.set(version, tables.get(basedOn));
    }
    const { columns, records } = await system.get(`${SITE}/records`);
    const {
      status: { health, records: count },
      key,
    } = await system.get(SITE);
    expect(key).toBe(nameOf(table, "url"));
    expect([records.length > 0, count]).toEqual([true, records.length]);
    expect(columns.slice(0, table.columns.length)).toEqual(table.columns.map(([name]) => name));
    if (system.jobs.length > 0) return;
    if (health !== "ok") return expect(health).toBe("drifted");
    expect(columns).toEqual(table.columns.map(([name]) => name));
    const served = [...new Set<string>(records.map(({ _run, _fetched_at }) => _run ?? _fetched_at))];
    expect(served.length).toBeLessThanOrEqual(isUploaded ? 2 : 1);
    const cells = (book: Book) => ({ ...book, url: new URL(book.path, shop.url).href, shop: "Corner" });
    expect(records.map((record) => columns.map((column) => record[column]))).toEqual(
      served.flatMap((id) =>
        shownBy(table, sources.get(id)).map((book) => table.columns.map(([, meaning]) => cells(book)[meaning])),
      ),
    );
  }

  await publish();
  await system.call("PATCH", SITE, { key: "url" });
  try {
    for (let step = 0; step < STEPS; step++) {
      trail.push(any(Object.keys(actions)));
      await actions[trail.at(-1)]();
      await check();
    }
  } catch (cause) {
    throw new Error(`After ${trail.join(" ")}`, { cause });
  }
}

it.each(SEEDS)("a scheduled site serves no empty or mixed table as healthy (seed %i)", (seed) => explore(seed, false));

it.each(SEEDS)("a site of uploads serves no empty or mixed table as healthy (seed %i)", (seed) =>
  explore(100 + seed, true),
);
