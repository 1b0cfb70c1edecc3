import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Readability } from "@mozilla/readability";
import { loadBuffer } from "cheerio";
import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { parseHTML } from "linkedom";
import type * as Engine from "../lib/index.ts";
import { builtLibrary, race, report } from "./support/measure.ts";
import { DEFAULT_FOLDER, pagesIn } from "./support/pages.ts";

type Library = typeof Engine;

/** A page to read, and the wrapper that reads it. */
interface Job {
  page: { html: Buffer; url: string };
  wrapper: Engine.Wrapper;
}

/** What some work is timed beside, or the work itself, on one input. */
type Contestants<Input> = Record<string, (input: Input) => unknown>;

/** V8 is still compiling for the first hundred pages or so, and the median must not measure that. */
const roundsFor = (pages: number): number => (pages < 150 ? 7 : 3);
const ADDRESS = "https://example.org/list";
/** How many times as fast as its peer each must be. */
const FLOORS = { lists: { extract: 3.3, verifyAndExtract: 2.5, learn: 1 }, articles: { analyze: 3.8 } };
const ITEM_SAMPLES = 2;
const ignore = (): void => undefined;
const CALLBACKS = `onattribdata onattribentity onattribend onattribname oncdata onclosetag oncomment ondeclaration onend
  onopentagend onopentagname onprocessinginstruction onselfclosingtag ontext ontextentity`.split(/\s+/);
const IGNORE_TOKENS = Object.fromEntries(CALLBACKS.map((name) => [name, ignore])) as unknown as TokenizerCallbacks;

function tokenize(bytes: Buffer): void {
  const tokenizer = new Tokenizer({}, IGNORE_TOKENS);
  tokenizer.write(bytes.toString());
  tokenizer.end();
}

const readability = (bytes: Buffer): unknown => new Readability(parseHTML(bytes.toString()).document).parse();

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** The engine beside its peers, from bytes: on the pages of a folder, and on a folder of detail pages by site. */
export async function run([folder = DEFAULT_FOLDER, sites = join(DEFAULT_FOLDER, "items")]: string[]): Promise<void> {
  const library = await builtLibrary();
  const { analyze, extract, learn, parsePage, verifyAndExtract } = library;
  const pages = pagesIn(folder).map((html) => ({ html, url: ADDRESS }));
  const lists = pages.flatMap((page) => attempt(() => ({ page, wrapper: learn(page) })) ?? []);
  const reading: Contestants<Job> = {
    extract: ({ page, wrapper }) => extract(wrapper, page),
    verifyAndExtract: ({ page, wrapper }) => verifyAndExtract(wrapper, page),
  };
  const learning: Contestants<Job> = { ...reading, learn: ({ page }) => learn(page) };
  const parsers: Contestants<Job> = {
    "cheerio.loadBuffer": ({ page }) => loadBuffer(page.html),
    "the bare tokenizer": ({ page }) => tokenize(page.html),
  };
  compare("lists", lists, parsers, { parsePage: ({ page }) => parsePage(page), ...learning }, FLOORS.lists);

  compare(
    "articles",
    pages.filter(({ html }) => attempt(() => readability(html)) && attempt(() => analyze({ html }))),
    { "Readability on linkedom": ({ html }) => readability(html), "the bare tokenizer": ({ html }) => tokenize(html) },
    { analyze: (page) => analyze(page) },
    FLOORS.articles,
  );

  const answers = lists.flatMap((list) => attempt(() => asJson(list, library)) ?? []);
  compare("JSON", answers, { "JSON.parse": ({ page }) => JSON.parse(page.html.toString()) }, learning);

  if (!existsSync(sites)) return report(`items: not measured, as there is no folder ${sites}`);
  const items = itemsIn(sites, library);
  compare("items", items, parsers, { ...reading, learn: ({ page }) => learn(page, { item: true }) });
}

/** A list's records as an API would send them. */
function asJson(list: Job, { extract, learn }: Library): Job {
  const page = {
    html: Buffer.from(JSON.stringify({ results: extract(list.wrapper, list.page).records })),
    url: ADDRESS,
  };
  return { page, wrapper: learn(page) };
}

/** Each site's last page, with a wrapper learned from its first ones. */
function itemsIn(folder: string, { learn }: Library): Job[] {
  const sites = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return sites.flatMap(({ name }) => {
    const pages = pagesIn(join(folder, name)).map((html) => ({ html, url: ADDRESS }));
    const page = pages.pop();
    const wrapper = attempt(() => learn(pages.slice(0, ITEM_SAMPLES), { item: true }));
    return page && wrapper ? [{ page, wrapper }] : [];
  });
}

/** Reports each work beside each peer. A floor is held against the first peer. */
function compare<Input>(
  title: string,
  inputs: readonly Input[],
  peers: Contestants<Input>,
  works: Contestants<Input>,
  floors: Record<string, number> = {},
): void {
  if (inputs.length === 0) {
    report(`${title}: not measured, as no page is of this kind`);
    return;
  }
  const overAll = Object.entries({ ...peers, ...works }).map(([name, work]): [string, () => void] => [
    name,
    () => {
      for (const input of inputs) work(input);
    },
  ]);
  const times = race(Object.fromEntries(overAll), roundsFor(inputs.length));
  const timeOf = (name: string): number => (times[name] ?? Number.NaN) / inputs.length;
  for (const name of Object.keys(works)) {
    const speeds = Object.keys(peers).map((peer) => ({ peer, speed: timeOf(peer) / timeOf(name) }));
    const beside = speeds.map(({ peer, speed }) =>
      speed >= 0.5
        ? `${speed.toFixed(2)} times as fast as ${peer}`
        : `${(1 / speed).toFixed(1)} times the time of ${peer}`,
    );
    report(
      `${title}, ${name}: ${timeOf(name).toFixed(1)} ms a page on ${inputs.length}, ${beside.join(", ")}`,
      (speeds[0]?.speed ?? 0) >= (floors[name] ?? 0),
    );
  }
}
