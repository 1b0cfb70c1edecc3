import { addField, bindRules, type DraftColumn, needsField, rulesOf, withPattern } from "../../schema/rules.ts";
import type { Reading, Wrapper } from "../../schema/types.ts";
import { claimName } from "../../text/to-name.ts";
import { placeRules } from "./fit.ts";
import { isPicked, withPicked } from "./picked.ts";
import { withProfiles } from "./profiles.ts";

/** From the id of a field of the old wrapper to those of the new fields that take its place. */
export type Successors = ReadonlyMap<string, readonly string[]>;

/**
 * Moves an old wrapper's columns and rules to the fields of a newly learned one, whose reading is given. The old columns
 * come first, in their order, and one that is lost stays, always null, so that whatever reads the table finds what it
 * knows. Unless the old wrapper is closed, new fields follow as new columns; one that succeeds a dropped field stays dropped.
 */
export function moveRules<W extends Wrapper>(old: Wrapper, learned: W, reading: Reading, given: Successors): W {
  const { hidden: _hidden, key: _key, where: _where, closed: _closed, ...base } = learned;
  const fields = [...learned.fields];
  const successors = new Map(given);
  for (const field of old.fields.filter(isPicked)) {
    const works = withPicked(reading, [{ ...field, id: "old" }]).records.some(({ cells }) => cells.old);
    if (works || !successors.has(field.id)) successors.set(field.id, [addField(field, fields)]);
  }
  const taken = [...successors.values()].flat();
  const rules = rulesOf(old);
  const moved = rules.map((rule) => move(rule, successors, learned));
  // A column that the old layout did not have may be on this one.
  const sought = rules.filter((rule) => needsField(rule) && rule.fields?.length === 0);
  const found = placeRules(sought.map(asSought), [reading], taken).rules;
  const carried = moved.flatMap((rule) => {
    const place = found.find(({ name, fields, css, attribute }) => name === rule.name && (fields ?? css ?? attribute));
    return place ? resettle(rule, place) : rule;
  });
  const used = new Set([...taken, ...carried.flatMap((rule) => rule.fields ?? [])]);
  const names = new Set(carried.map(({ name }) => name));
  // A new "tags_2" beside an old one is "tags_3".
  const unnumbered = (name: string): string => {
    const stem = name.replace(/_\d+$/, "");
    return names.has(name) && names.has(stem) ? stem : name;
  };
  const added = (old.closed ? [] : learned.columns)
    .filter((column) => column.fields.length > 0 && !column.fields.some((id) => used.has(id)))
    .map((column) => ({ ...column, name: claimName(unnumbered(column.name), names) }));
  const { key, where, closed } = old;
  const table = { ...(key && { key }), ...(where && { where }), ...(closed && { closed }) };
  return withProfiles({ ...base, ...bindRules({ columns: [...carried, ...added], ...table, fields }) } as W, reading);
}

/** Where the new layout shows a column in several markups, such as sale prices, it gets them all. */
function move(rule: DraftColumn, successors: Successors, { columns }: Wrapper): DraftColumn {
  const ids = [...new Set(rule.fields?.flatMap((id) => successors.get(id) ?? []))];
  const taken = new Set([...successors.values()].flat());
  const alike =
    needsField(rule) && ids.length > 0 && columns.find(({ fields }) => ids.every((id) => fields.includes(id)));
  return { ...rule, fields: [...ids, ...(alike ? alike.fields.filter((id) => !taken.has(id)) : [])] };
}

/** A learned pattern goes with the field that it was for. The user's stays. */
function resettle({ fields: _, part, pattern, ...rule }: DraftColumn, place: DraftColumn): DraftColumn[] {
  return withPattern(place, { ...rule, ...(!part && pattern !== undefined && { pattern }) });
}

/** What the matcher goes by. A pattern may have changed the type. */
function asSought({ name, meaning, aliases, example, type, pattern, part }: DraftColumn): DraftColumn {
  return {
    name,
    ...(meaning && { meaning }),
    ...(aliases && { aliases }),
    ...(example && { example }),
    ...((pattern === undefined || part) && { type }),
  };
}
