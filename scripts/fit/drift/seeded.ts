/** Seeded changes to what was read from a page. They are made to readings, not to markup, so thousands take seconds. */
import type { ShownField } from "../../../lib/engine/drift/fields.ts";
import type { Field, Reading } from "../../../lib/engine/schema/types.ts";
import { itemsOf } from "../../../lib/engine/values/index.ts";
import type { Random } from "../random.ts";

type Rewrite = (value: string) => string;

/** A changed reading. `origins` gives, by field id, the field whose values it holds, if any. */
export interface Changed {
  reading: Reading;
  origins: Map<string, string | undefined>;
}

const WORDS = ["Details", "Info", "Item", "Ref", "Posted", "From", "Type", "Entry"];

/** Two pages out of one. Sorted by a field they differ as two filtered lists do; else they may share records. */
export function part(reading: Reading, random: Random): [Reading, Reading] {
  const id = random.pick(reading.fields)?.id ?? "";
  const isSorted = random.chance(0.3);
  const records = isSorted
    ? reading.records.toSorted((a, b) => String(a.cells[id]?.value).localeCompare(String(b.cells[id]?.value)))
    : reading.records;
  const middle = Math.ceil(records.length / 2);
  const shared = !isSorted && random.chance(0.35) ? Math.ceil(middle / 2) : 0;
  const halves = [records.slice(0, middle + shared), records.slice(middle - shared)];
  const [first = [], second = []] = random.chance(0.5) ? halves : halves.reverse();
  return [
    { ...reading, records: first },
    { ...reading, records: random.chance(0.1) ? second.slice(0, 1 + random.below(3)) : second },
  ];
}

/** What the old wrapper reads after a change: mostly its own values, but some swapped, shifted or foreign. */
export function misread(reading: Reading, foreign: readonly string[][], random: Random): Changed {
  const origins = new Map<string, string | undefined>(reading.fields.map(({ id }) => [id, id]));
  const victim = random.pick(reading.fields);
  const peers = reading.fields.filter((field) => field !== victim && field.source === victim?.source);
  const other = random.pick(peers);
  const kind = random.pick(["none", "none", "swap", "slide", "foreign"]);
  if (victim && other && kind === "swap") origins.set(victim.id, other.id).set(other.id, victim.id);
  if (victim && other && kind === "slide") origins.set(victim.id, other.id);
  if (victim?.source === "text" && kind === "foreign") origins.set(victim.id, undefined);
  const strangers = random.pick(foreign) ?? [];
  const records = reading.records.map((record, n) => {
    const cells = [...origins].flatMap(([id, origin]) => {
      const value = origin ? record.cells[origin]?.value : strangers[n % strangers.length];
      return value ? [[id, { ...record.cells[id], value }]] : [];
    });
    return { ...record, cells: Object.fromEntries(cells) };
  });
  return { reading: drifting({ ...reading, records }, random), origins };
}

/** A redesign: fields go, change places and are written in other ways. */
export function redesign(reading: Reading, random: Random): Changed {
  const kept = reading.fields.filter(() => !random.chance(0.15));
  const order = random.chance(0.25)
    ? random.shuffled(kept)
    : kept.toSpliced(random.below(kept.length), 0, ...kept.splice(random.below(kept.length), 1));
  const fields = order.filter((field, n) => order.indexOf(field) === n);
  const links = random.pick([undefined, undefined, movedLinks(random, false), movedLinks(random, true)]);
  const rewrites = new Map(
    fields.map((field) => [field.id, field.source === "text" ? restyled(field, random) : links]),
  );
  return {
    reading: drifting(rewritten({ ...reading, fields }, rewrites), random),
    origins: new Map(fields.map(({ id }) => [id, id])),
  };
}

/** The same redesign's effect on markup, names and labels, from none to nearly all. */
export function remark(views: readonly ShownField[], random: Random): void {
  const depth = random.pick([0.1, 0.6, 0.9, 0.9]) ?? 0;
  const losesLabels = random.chance(0.25);
  for (const view of views) {
    const { field, label } = view;
    const markup = view.markup();
    if (markup && random.chance(2 * depth)) {
      const other = random.pick(views)?.markup() ?? markup;
      const words = random.chance(depth - 0.2)
        ? [random.className()]
        : [...markup.words.filter(() => random.chance(0.7)), "new"];
      // A path that tells little, such as a cell's place in its row, may pass to another field.
      const path = other.words.length === 0 && random.chance(0.1) ? other.path : "";
      const tag = random.chance(depth / 2) ? other.tag : markup.tag;
      view.markup = () => ({ path, words, tag });
    }
    if (random.chance(depth / 3)) view.field = { ...view.field, name: "field_0" };
    // Learning may give a name such as "title" to another field of the new layout.
    const peer = random.pick(views.filter((other) => other.field.type === field.type));
    if (peer && random.chance(depth / 4))
      [view.field, peer.field] = [
        { ...view.field, name: peer.field.name },
        { ...peer.field, name: view.field.name },
      ];
    if (random.chance(depth / 3)) delete view.profile.headline;
    if (random.chance(depth / 4)) view.partner = undefined;
    if (label && losesLabels) view.label = undefined;
    else if (label && random.chance(0.25)) view.label = `${random.chance(0.5) ? label : ""} ${random.pick(WORDS)}`;
  }
}

/** Counts, prices and dates change in a record that stays. */
function drifting(reading: Reading, random: Random): Reading {
  const step = 1 + random.below(8);
  const nudge: Rewrite = (value) => value.replace(/\d(?=\D*$)/, (digit) => String((Number(digit) + step) % 10));
  const moving = reading.fields.filter(({ type }) => random.chance(type === "text" || type === "link" ? 0.1 : 0.4));
  return rewritten(reading, new Map(moving.map(({ id }) => [id, nudge])));
}

function restyled({ type }: Field, random: Random): Rewrite | undefined {
  if (!random.chance(type === "text" ? 0.15 : 0.35)) return undefined;
  const word = random.pick(WORDS);
  const ways: Record<string, Rewrite[]> = {
    text: [
      (value) => `${word}: ${value}`,
      (value) => value.toUpperCase(),
      (value) => value.slice(0, Math.max(12, value.length >> 1)),
      (value) => `${value} (${word})`,
    ],
    number: [
      (value) => value.replace(/[^\d.,]+/g, "") || value,
      (value) => `${value} ${word}`,
      (value) => value.replace(/\d{3}\b/, "k"),
    ],
    money: [
      (value) => value.replace(/[.,]\d\d\b/, ""),
      (value) => `${value.replace(/\p{Sc}/u, "").trim()} EUR`,
      (value) => `${word} ${value}`,
    ],
    date: [
      (value) => `March ${1 + (value.length % 27)}, 20${value.replace(/\D/g, "").padEnd(2, "1").slice(-2)}`,
      (value) => value.replace(/[/.-]/g, " "),
      (value) => `${value.replace(/\D/g, "").slice(0, 2) || 2} days ago`,
      (value) => `${word} ${value} 10:30`,
    ],
  };
  return random.pick(ways[type] ?? []);
}

/** A site's new addresses: under another folder, or with nothing left of the old ones but the host. */
function movedLinks(random: Random, isWhole: boolean): Rewrite {
  const folder = random.pick(["en", "content/view", "docs/default"]);
  const disguise = (word: string): string => [...word].reverse().join("");
  return (link) =>
    link.replace(/^(\w+:\/\/[^/]+)?(.*)$/, (_, origin = "", path: string) =>
      isWhole
        ? `${origin}/${folder}${path
            .replace(/\.\w+$/, "")
            .replace(/[a-z]+/gi, disguise)
            .replace(/[?=&]/g, "/")}`
        : `${origin}/${folder}${path}`,
    );
}

function rewritten(reading: Reading, rewrites: ReadonlyMap<string, Rewrite | undefined>): Reading {
  const records = reading.records.map((record) => {
    const cells = Object.entries(record.cells).map(([id, cell]) => {
      const rewrite = rewrites.get(id);
      return [id, rewrite ? { ...cell, value: rewrite(itemsOf(cell.value)[0] ?? "") } : cell];
    });
    return { ...record, cells: Object.fromEntries(cells) };
  });
  return { ...reading, records };
}
