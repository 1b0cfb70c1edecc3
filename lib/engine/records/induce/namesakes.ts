import { groupBy } from "../../model/statistics.ts";
import { claimName, headerName, qualified } from "../../text/to-name.ts";
import { type Candidate, fillOf, headerOf, slotWords, type TypedCandidate } from "./candidate.ts";
import { classWords } from "./class-names.ts";
import { isFormerPrice, unitName } from "./value-names.ts";

/** Names that say only what sort of value a column holds. */
export const LOOSE_NAME = /^(?:field|number|label|details|subtitle|description|summary|tags|other_url)(?:_\d+)?$/;
/** No field has a better claim to one of these than the first on the page. */
const NUMBERED = /^(?:number|label|details|tags|other_url)$/;

/** Gives out names, and tells apart the fields that want the same one. */
export class Names {
  readonly final = new Map<Candidate, string>();
  readonly #fields: TypedCandidate[];
  /** In the order of choosing, so the first to want a name has the best claim. */
  readonly #wanted = new Map<TypedCandidate, string>();
  readonly #holders = new Map<string, TypedCandidate>();
  readonly #taken = new Set<string>();

  constructor(fields: TypedCandidate[]) {
    this.#fields = fields;
  }

  has(name: string): boolean {
    return this.#holders.has(name);
  }

  give(group: TypedCandidate[], find: (field: TypedCandidate) => string | undefined): void {
    for (const field of group.toSorted((a, b) => Math.round(4 * fillOf(b)) - Math.round(4 * fillOf(a)))) {
      const found = this.#wanted.has(field) ? undefined : find(field);
      if (!found) continue;
      const holder = this.#holders.get(found);
      const name = (holder && distinctName(found, field, holder, (other) => !this.has(other))) ?? found;
      this.#wanted.set(field, name);
      if (!this.has(name)) this.#holders.set(name, field);
    }
  }

  /** Namesakes are numbered in page order. Before the one that a meaningful name belongs to, they are "other". */
  number(): void {
    const waiting = this.#fields.filter((field) => this.#wanted.has(field) && !this.final.has(field));
    const groups = groupBy(waiting, (field) => this.#wanted.get(field) ?? "");
    const owners = [...groups].map(([name, group]) => {
      const owner =
        (NUMBERED.test(name) ? undefined : group.find((one) => one === this.#holders.get(name))) ?? group[0];
      if (owner) this.final.set(owner, claimName(name, this.#taken));
      return { name, group, at: owner ? group.indexOf(owner) : 0 };
    });
    for (const { name, group, at } of owners) {
      for (const [n, field] of group.entries()) {
        if (n !== at) this.final.set(field, claimName(n < at ? qualified("other", name) : name, this.#taken));
      }
    }
  }
}

/** A free name for a field that wants the one that `holder` has, from what sets the two apart. */
function distinctName(
  name: string,
  field: TypedCandidate,
  holder: TypedCandidate,
  isFree: (name: string) => boolean,
): string | undefined {
  if (field.source !== "text" || LOOSE_NAME.test(name)) return undefined;
  const own = field.trail.filter((slot) => !holder.trail.includes(slot));
  const header = own.some((slot) => slot.header) ? headerName(headerOf(field)) : undefined;
  const part =
    header ??
    classWords(own, new Set([name, ...slotWords(holder.trail)]))
      ?.split("_")
      .at(-1);
  const isSibling = field.trail.at(-2) === holder.trail.at(-2);
  return [
    name === "price" && field.type === "money" && isFormerPrice(field, holder) && "old_price",
    name === "time" && isSibling && "end_time",
    unitName(field),
    part && !part.includes(name) && qualified(part, name),
  ].find((choice): choice is string => typeof choice === "string" && isFree(choice));
}
