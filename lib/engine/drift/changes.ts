// Changes that leave the records as they were.
import { labelKey, readHeaders } from "../schema/baseline/headers.ts";
import { findUnreadFields } from "../schema/baseline/unread.ts";
import { furnitureOf } from "../schema/baseline.ts";
import { findNewKeys } from "./answers.ts";
import type { Inspection } from "./inspection.ts";
import { quote } from "./wording.ts";

/** New, reworded and moved headers, and new fields: what a person may want to hear of. */
export function findNovelties(inspection: Inspection): string[] {
  const { fingerprint, reading, leftovers } = inspection;
  const [before, now] = [fingerprint.headers, readHeaders(reading).row];
  const [oldKeys, keys] = [before.map(labelKey), now.map(labelKey)];
  const isHeaded = before.length > 0 && now.length > 0;
  const novelties = (isHeaded ? now : []).flatMap((header, n) => {
    const key = keys[n] ?? "";
    if (!key || oldKeys.includes(key)) return [];
    const isReworded = now.length === before.length && oldKeys[n] && !keys.includes(oldKeys[n]);
    return isReworded
      ? `The header ${quote(before[n])} now reads ${quote(header)}.`
      : `The table has a new column, headed ${quote(header)}.`;
  });
  if (novelties.length > 0) return [...new Set(novelties)];
  if (isHeaded && oldKeys.join() !== keys.join()) return ["The table's columns are not in their old places."];
  const unread = findUnreadFields(leftovers);
  return unread.length > fingerprint.unreadFields
    ? [`The records hold a value that no column takes, such as ${quote(unread.at(-1))}.`]
    : findNewKeys(inspection);
}

export function findCosmetics({ fingerprint, areas, frame, moved, lostClasses }: Inspection): string[] {
  const reasons: string[] = [];
  if (moved) reasons.push("The elements around the records changed.");
  if (lostClasses.length > 0) reasons.push(`Class names in the records changed: ${quote(lostClasses[0])} is gone.`);
  if (frame.added.length + frame.removed.length > 0 || furnitureOf(areas) !== fingerprint.furniture) {
    reasons.push("The page changed outside the records, in its menus, banners or footer.");
  }
  return reasons;
}
