import type { ParsedPage } from "../dom/page.ts";
import { NoCollectionError } from "../errors.ts";
import { learn } from "../records/learn.ts";
import { readRecords } from "../records/read.ts";
import { Table } from "../records/rules/table.ts";
import { fingerprintOf } from "../schema/baseline.ts";
import type { Column, Wrapper } from "../schema/types.ts";
import { itemsOf } from "../values/index.ts";
import { readNumber } from "../values/typed.ts";
import { carryRules } from "./carry.ts";
import { knownFields } from "./fields.ts";
import { weighColumns } from "./importance.ts";
import { quote } from "./wording.ts";

export interface Adaptation {
  /** Has the columns of the list's own wrapper, and no others. */
  wrapper: Wrapper;
  /** The columns that the answer has nothing for. */
  lost: string[];
  notice: string;
}

/** Amounts that are this many times the usual ones are in another unit, such as cents. */
const OTHER_UNIT = 20;

/**
 * A wrapper for the JSON that a page's "Load more" fetches, where scripts would turn that into the page's markup.
 * Undefined where the answer lacks what tells one record from another, or a column that the user insists on.
 */
export function adaptToAnswer(wrapper: Wrapper, page: ParsedPage): Adaptation | undefined {
  const fingerprint = fingerprintOf(wrapper);
  const learned = page.data && fingerprint && wrapper.records.kind === "markup" ? learnData(page) : undefined;
  if (!learned) return undefined;
  const carried = carryRules(wrapper, learned, page);
  const table = new Table(carried, readRecords(carried, page));
  const known = knownFields(wrapper);
  const isSound = (old: Column, now: Column | undefined): now is Column => {
    const values = now ? table.texts(now).flatMap(itemsOf) : [];
    const usual = known.find(({ field }) => field.id === old.fields[0])?.profile.samples ?? [];
    const ratio = old.type === "money" ? middleOf(values) / middleOf(usual) : 1;
    return values.length > 0 && !(ratio > OTHER_UNIT);
  };
  const columns = wrapper.columns.map((old, n) => {
    const now = carried.columns[n];
    return isSound(old, now) ? { ...now, ...table.notation(now) } : { ...old, fields: [] };
  });
  const lost = wrapper.columns.filter(({ fields }, n) => fields.length > 0 && columns[n]?.fields.length === 0);
  const [lead] =
    [...weighColumns(wrapper, known)].find(([{ type }, weight]) => type === "text" && weight === "essential") ?? [];
  if (!lead || lost.some((column) => column === lead || column.required || wrapper.key?.includes(column.name)))
    return undefined;
  const lacks = lost.length > 0 ? `, which has nothing for ${lost.map(({ name }) => quote(name)).join(", ")}` : "";
  return {
    wrapper: { ...carried, columns },
    lost: lost.map(({ name }) => name),
    notice: `The list's further pages are JSON${lacks}. For records that are all alike, start from that JSON's first page.`,
  };
}

function learnData(page: ParsedPage): Wrapper | undefined {
  try {
    const learned = learn(page);
    return learned.records.kind === "embedded" ? learned : undefined;
  } catch (error) {
    if (error instanceof NoCollectionError) return undefined;
    throw error;
  }
}

function middleOf(texts: readonly string[]): number {
  const numbers = texts.flatMap((text) => readNumber(text) ?? []).sort((a, b) => a - b);
  return numbers[numbers.length >> 1] ?? Number.NaN;
}
