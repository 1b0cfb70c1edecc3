// Whether what was read is the whole list, and the right one.
import { linkOf } from "../dom/content.ts";
import { resolveLink } from "../dom/page.ts";
import { collect, mean } from "../model/statistics.ts";
import { familiarShare } from "../schema/baseline/grid.ts";
import { findNeighbours, findStrays, type Stray } from "../schema/baseline/unread.ts";
import { countLists } from "../schema/baseline.ts";
import { couldBeLink, couldBelong } from "../values/profile.ts";
import { type FieldView, fillOf, isSteady } from "./fields.ts";
import type { Inspection, Survey } from "./inspection.ts";
import { LIKELY, NEVER, valueOdds } from "./matching.ts";
import { GOOD_FIT, overlap, type Successor } from "./successors.ts";
import { counted, quote } from "./wording.ts";

/** The rise in the share of unread look-alikes that advertisements and panels do not explain. */
const STRAY_RISE = 0.2;
/** So few records cannot be judged by their values, and need this share of known tagSets. */
const FEW_RECORDS = 4;
const FAMILIAR = 0.6;
/** The factor by which two readings of one list may differ in their counts. */
const COUNT_SLACK = 1.15;

/** Looks for records that stand beside those of a reading, the old wrapper's or a new one's. */
export function findMissed({ fingerprint, known }: Inspection, { reading, areas }: Survey): Stray[] {
  const strays = findStrays(reading, areas);
  const read = reading.records.length;
  const usual = (fingerprint.strays * Math.max(read, fingerprint.records)) / (1 - fingerprint.strays || 1);
  const areMany =
    strays.length >= usual + 2 && strays.length / (strays.length + read) >= fingerprint.strays + STRAY_RISE;
  const neighbours = findNeighbours(reading, areas);
  const suspects = new Map(
    [
      ...(strays.length > Math.round(usual) ? strays : []),
      ...(neighbours.length > (fingerprint.neighbours ?? Infinity) ? neighbours : []),
    ].map((stray) => [stray.element, stray]),
  );
  return areMany ? strays : [...suspects.values()].filter((stray) => holdsRecord(stray, known, reading));
}

export function describeMissed(missed: readonly Stray[], { records }: Survey["reading"]): string | undefined {
  if (!missed[0]) return undefined;
  return `reads ${counted(records.length, "record")} but does not reach ${missed.length} more like them, such as ${quote(missed[0].texts.join(" "))}`;
}

/** A wrapper that has lost its place takes the likeliest thing that it can find, which may be anything. */
export function checkPlace(inspection: Inspection, successor: Successor | undefined): string | undefined {
  const { fingerprint, reading, areas, known, shown, twins, moved, agreement = 1 } = inspection;
  if (!moved && agreement === 1) return undefined;
  const read = counted(reading.records.length, "record");
  if (successor && successor.fit >= GOOD_FIT) {
    const { collection, matches } = successor;
    const ratio =
      Math.min(collection.count, Math.max(countDistinct(successor), reading.records.length)) / reading.records.length;
    if (overlap(reading, successor.reading)) {
      const hasSpread =
        agreement < 1 && countLists(reading) > Math.max(fingerprint.lists, countLists(successor.reading));
      if (ratio > COUNT_SLACK || (hasSpread && ratio < 1))
        return `The wrapper reads ${read} where the page's list has ${collection.count}.`;
    } else {
      const lead = mean(known, (old) => {
        const [now, next] = [shown[known.indexOf(old)], matches.get(old)?.next];
        const odds = (view: FieldView | undefined, pairs: typeof twins): number =>
          view?.profile.filled ? Math.max(0, valueOdds(old, view, pairs)) : 0;
        return fillOf(old.profile) * (odds(next, successor.twins) - odds(now, twins));
      });
      if (lead > 0 && collection.confident)
        return `The wrapper reads ${read}, but the list at ${quote(collection.path)} fits its columns better.`;
    }
  }
  if (!moved || (reading.records.length > FEW_RECORDS && !isStranger(inspection))) return undefined;
  const familiar = familiarShare(
    fingerprint.data,
    areas.records.flatMap((pairs) => pairs.slice(1)),
  );
  const isFragment = areas.elsewhere.length <= areas.all.length / 2;
  if (
    !isStranger(inspection) &&
    familiar >= FAMILIAR &&
    (isFragment || familiarShare(fingerprint.elsewhere, areas.elsewhere) >= FAMILIAR)
  )
    return undefined;
  return `The list is gone from its place. The wrapper finds only ${read} of another kind, starting ${quote(areas.records[0]?.[0]?.text)}.`;
}

/** With its classes gone too, a wrapper goes by shape alone, which many lists share. The values must then bear it out. */
function isStranger({ known, own, twins, agreement = 1 }: Inspection): boolean {
  const odds = own.flatMap(({ values }, n) => (known[n] && isSteady(known[n]) && values > NEVER ? values : []));
  return agreement < 0.5 && twins.length === 0 && mean(odds, (each) => each) < -LIKELY;
}

/** Sites keep a second copy of a list for small screens, hidden by a class that may have been renamed. */
function countDistinct({ matches, reading }: Successor): number {
  const links = [...matches].find(
    ([old]) => old.field.type === "link" && old.profile.distinct === 1 && fillOf(old.profile) === 1,
  );
  return links ? new Set(links[1].next.values.map((value, n) => value ?? n)).size : reading.records.length;
}

/** Whether it has, in whatever markup, nearly every value that all the known records had. */
function holdsRecord({ element, texts }: Stray, known: readonly FieldView[], { page }: Survey["reading"]): boolean {
  const full = known.filter(
    ({ field, profile }) => fillOf(profile) > 0.9 && field.source !== "image" && !field.heading,
  );
  const links = collect(page.document.elements.slice(element.index, element.end), linkOf).map((link) =>
    resolveLink(page, link),
  );
  const found = full.filter(({ field, profile }) =>
    field.source === "link"
      ? links.some((link) => couldBeLink(link, profile))
      : texts.some((text) => couldBelong(text, profile)),
  );
  const link = full.find(({ field }) => field.source === "link");
  return found.length >= Math.max(2, (2 * full.length) / 3) && (!link || found.includes(link));
}
