import { TABLE_CALLS, testSystem } from "./services.ts";
import { books, listPage, tablePage } from "./shop.ts";

export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Makes a share of storage calls fail: half before they take effect, and half after, as a lost answer does. */
export function injectFaults({ services, items }, rate: number, random: () => number) {
  const faults = { injected: 0, on: true };
  async function flaky(call) {
    const roll = faults.on ? random() : 1;
    if (roll >= rate) return call();
    faults.injected++;
    const throttled = roll < rate / 2;
    if (!throttled) await call();
    const name = throttled ? "ThrottlingException" : "TimeoutError";
    throw Object.assign(new Error(`injected ${name}`), { name });
  }
  // The SDK tries a table call three times, so a write may meet its own effect. The other ports get no retry at all.
  for (const name of TABLE_CALLS) {
    const sound = items[name].bind(items);
    items[name] = (...args) => {
      const attempt = () => flaky(() => sound(...args));
      return attempt().catch(attempt).catch(attempt);
    };
  }
  const methods = {
    objects: ["put", "putStream", "get", "delete"],
    inbox: ["read"],
    queues: ["send"],
    announcer: ["publish"],
  };
  for (const [port, names] of Object.entries(methods)) {
    for (const name of names) {
      const sound = services[port][name];
      services[port][name] = (...args) => flaky(() => sound(...args));
    }
  }
  return faults;
}

async function allOf(system, path: string, list: string) {
  const items = [];
  for (let cursor = ""; cursor !== undefined; ) {
    const page = await system.get(`${path}?cursor=${cursor}`);
    items.push(...page[list]);
    cursor = page.cursor;
  }
  return items;
}

/**
 * Uploads list pages, redesigned pages and junk, with events repeated and reordered and storage failing, and gives
 * what went wrong: nothing, if every upload ended exactly once as its records or as a recorded failure.
 */
export async function uploadStorm({ uploads, sites, seed = 1, failureRate = 0.1 }) {
  const system = await testSystem();
  const random = seeded(seed);
  const expected = new Map<string, number>();
  for (let n = 0; n < uploads; n++) {
    const [key, count, roll] = [`site-${n % sites}/${n}.html`, 6 + (n % 5), random()];
    const event = system.drop(
      key,
      roll < 0.05 ? "%PDF-1.7 junk" : (roll < 0.25 ? tablePage : listPage)(books(count, n % 40)),
    );
    expected.set(key, roll < 0.05 ? 0 : count);
    if (random() < 0.3) system.jobs.push({ ...event });
  }
  for (const message of system.jobs) message.dueAt = random();
  const faults = injectFaults(system, failureRate, random);
  while (system.jobs.length > 0) await Promise.all(Array.from({ length: 16 }, () => system.drain({ retry: true })));
  faults.on = false;

  const wrong: string[] = [];
  const ended = { records: 0, failures: 0 };
  for (let site = 0; site < sites; site++) {
    const records = await allOf(system, `/v1/sites/site-${site}/records`, "records");
    for (const { key, state, code } of await allOf(system, `/v1/sites/site-${site}/uploads`, "uploads")) {
      const [served, wanted] = [records.filter(({ _upload }) => _upload === key).length, expected.get(key)];
      const isRight = wanted ? state === "extracted" && served === wanted : wanted === 0 && code === "not-html";
      if (!isRight && code !== "gave-up") wrong.push(`${key}: ${state}, ${served} records of ${wanted}`);
      ended[state === "extracted" ? "records" : "failures"]++;
      expected.delete(key);
    }
    const { wrappers } = await system.get(`/v1/sites/site-${site}/wrappers`);
    if (wrappers.filter(({ origin }) => origin === "learned").length !== 1)
      wrong.push(`site-${site}: not one first wrapper`);
  }
  wrong.push(...[...expected.keys()].map((key) => `${key}: lost`));
  const files = [...system.objects.keys()].filter((key) => key.startsWith("records/")).length;
  if (files < ended.records || files > ended.records + system.deadLetters.length)
    wrong.push(`${files} files of records`);
  await system.close();
  return { wrong, ...ended, injected: faults.injected, deadLetters: system.deadLetters.length };
}
