import { likeness, meaningOf } from "../../match/wanted.ts";
import type { DraftColumn } from "../../schema/rules.ts";
import { type Candidate, fillOf } from "./align.ts";
import { matchProfiles } from "./match.ts";
import type { Study } from "./study.ts";

const PICTURES = /^(?:images|pictures|photos|gallery|image_urls)$/i;

/** A column takes the label of its very name, else its role, else the likeliest candidate. A role that no sample has waits for a page that does. */
export function bindColumns(
  columns: readonly DraftColumn[],
  { roles, profiles }: Study,
): ({ candidate: Candidate; odds: number } | undefined)[] {
  const cast = columns.map((column) => {
    const role =
      PICTURES.test(column.name) || (column.list && meaningOf(column) === "image") ? "images" : meaningOf(column);
    const isLabel =
      column.name !== role &&
      profiles.some(({ said }) => said.label.some((label) => likeness(column.name, label) === 1));
    return isLabel ? undefined : roles.find(({ place }) => place.role === role);
  });
  const open = columns.filter(
    (_, n) => !cast[n] || (fillOf(cast[n]) === 0 && /^(?:price|sku|description)$/.test(cast[n].place.role ?? "")),
  );
  const matches = matchProfiles(open, profiles);
  return columns.map((column, n) => {
    const match = matches[open.indexOf(column)];
    const role = cast[n];
    if (match && (!role || match.profile.said.label.length > 0))
      return { candidate: match.profile.candidate, odds: match.odds };
    return role && { candidate: role, odds: Number.POSITIVE_INFINITY };
  });
}
