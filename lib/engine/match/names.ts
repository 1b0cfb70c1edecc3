import { shownText } from "../dom/content.ts";
import { closest, contains } from "../dom/query.ts";
import type { Weights } from "../model/linear.ts";
import { best, share } from "../model/statistics.ts";
import { usualType } from "../schema/ready-made.ts";
import type { Column, Field, Reading } from "../schema/types.ts";
import { claimName, headerName, qualified, toName } from "../text/to-name.ts";
import { meaningFeatures } from "./features.ts";
import { type Answer, answer, oddsOf } from "./match.ts";
import { MEANINGS } from "./meanings.ts";
import { addressName, groupName, sortName, statedName } from "./other-names.ts";
import { survey } from "./relate.ts";
import type { Described, Description } from "./types.ts";
import { MATCH_WEIGHTS } from "./weights.ts";

type Known = Answer & { meaning: string };

const KNOWN = [...MEANINGS.keys()];

/** Names a reading's fields, and gives the table that they make where the user has asked for no columns. */
export function nameColumns(reading: Reading, weights = MATCH_WEIGHTS): { columns: Column[]; fields: Field[] } {
  const description = survey(reading, weights);
  const wholes = description.fields.slice(0, reading.fields.length);
  const texts = wholes.filter(({ field }) => field.source === "text");
  const found = answer(KNOWN, meaningFeatures, description, weights).flatMap((match, n): Known[] =>
    match ? [{ ...match, meaning: KNOWN[n] as string }] : [],
  );
  const matchOf = ({ field }: Described): Known | undefined =>
    found.find(({ fields, isPart }) => !isPart && fields[0] === field.id);

  const taken = new Set<string>();
  const names = new Map<Described, string>();
  const give = (group: readonly Described[], find: (one: Described) => string | undefined): void => {
    for (const one of group) {
      const name = names.has(one) ? undefined : find(one);
      if (name) names.set(one, claimName(name, taken));
    }
  };
  // Of the fields in one table cell, the title or else the first full one takes the header.
  const headed = texts.filter((one) => isUnderHeader(one, description));
  give(headed, (one) => {
    const mates = headed.filter(({ field }) => field.label === one.field.label);
    const lead = best(mates, (mate) => (matchOf(mate)?.meaning === "title" ? 3 : Math.round(2 * mate.field.fill)));
    return one === lead ? headerName(one.field.label) : undefined;
  });
  // What the page itself labels a name is a person's or a firm's, and no title.
  give(texts, ({ field }) => (toName(field.label ?? "") === "name" ? "name" : undefined));
  give(wholes, (one) => (one.field.heading && matchOf(one)?.meaning !== "date" ? undefined : matchOf(one)?.meaning));
  const parts = found.filter(({ isPart, meaning }) => isPart && !taken.has(meaning));
  for (const { meaning } of parts) taken.add(meaning);
  give(texts, (one) => {
    if (one.field.heading) return groupName(one, taken);
    const [label = ""] = one.mentions.label;
    const meaning = secondOf(one, found, description, weights);
    if (headed.includes(one) && label === one.field.label)
      return meaning ? qualified(label, meaning) : (statedName(one) ?? headerName(label));
    // A piece of an address is better named by its class.
    const stated = !meaning || meaning === "location" ? statedName(one) : undefined;
    return toName(label) ?? stated ?? (meaning && namesake(meaning));
  });
  give(texts, (one) => sortName(one, texts));
  give(wholes, (one) => addressName(one, description, names));

  // A field that only fills another's gaps, or that is one of two prices in turn, is no column of its own.
  const absorbed = new Set([
    ...found.flatMap(({ isPart, fields }) => (isPart ? [] : fields.slice(1))),
    ...parts.flatMap(({ fields, pattern }) => (pattern && fields.length > 1 ? fields : [])),
  ]);
  const columns = wholes.flatMap((one): Column[] => {
    const { id, type } = one.field;
    const { meaning, fields = [id] } = matchOf(one) ?? {};
    const inside = parts.filter((part) => part.fields[0] === id).map(toColumn);
    return absorbed.has(id)
      ? inside
      : [{ name: names.get(one) as string, type, fields, ...(meaning && { meaning }) }, ...inside];
  });
  return { columns, fields: wholes.map((one) => ({ ...one.field, name: names.get(one) as string })) };
}

function toColumn({ meaning, fields, pattern }: Known): Column {
  return {
    name: meaning,
    type: usualType(meaning) ?? "text",
    fields,
    ...(pattern && { pattern, part: true }),
    meaning,
  };
}

/** A header stands over the records, where a label stands in each. */
function isUnderHeader({ field: { id, label } }: Described, { records }: Description): boolean {
  const record = records.find(({ cells }) => cells[id]);
  if (!label || !record) return false;
  const cell = closest(record.cells[id]?.element ?? null, ({ tag }) => tag === "td" || tag === "th");
  const isShown = shownText(
    cell && record.elements.some((root) => contains(root, cell)) ? [cell] : record.elements,
  ).includes(label);
  return !isShown || share(records.slice(0, 9), ({ cells }) => String(cells[id]?.value).includes(label)) > 0;
}

/** The well-known column that a field would be if another were not. A second author is one however few records have it. */
function secondOf(
  one: Described,
  found: readonly Known[],
  description: Description,
  weights: Weights,
): string | undefined {
  const full = { ...one, traits: { ...one.traits, gaps: 0, rare: 0 } };
  const odds = (name: string): number => oddsOf(meaningFeatures(name, full, description), weights);
  const meaning = best(
    found.map((match) => match.meaning).filter((name) => name !== "title"),
    odds,
  );
  return meaning && odds(meaning) > 0 && !one.traits.constant && !one.traits.compound ? meaning : undefined;
}

function namesake(meaning: string): string {
  if (meaning === "time") return "end_time";
  return /^(?:tags|badge|description)$/.test(meaning) ? meaning : `other_${meaning}`;
}
