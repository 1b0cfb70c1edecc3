// A site that renames its classes renames each the same way everywhere, so the records together tell what one cannot.
import { landmarksOf, type Pattern, parsePath, renameTokens } from "../../dom/class-tokens.ts";
import type { ParsedPage } from "../../dom/page.ts";
import type { Element } from "../../dom/tree.ts";
import { best, tally } from "../../model/statistics.ts";
import type { MarkupLocator, Slot } from "../../schema/types.ts";
import { spread } from "../../values/cells.ts";
import type { Filler, Pairing } from "./fill.ts";
import { ancestryOf } from "./parents.ts";
import type { Span } from "./spans.ts";

/** Old class token to new. */
type Renaming = ReadonlyMap<string, string>;

/** The share of an old token's elements that its successor must be on. */
const LEAST_SHARE = 0.5;
const PAIRED_RECORDS = 200;

/** A locator with the class names that the page has now, going by records that were found by their shape. */
export function renameLocator(locator: MarkupLocator, filler: Filler, spans: Span[], page: ParsedPage): MarkupLocator {
  const paths = locator.parents.map(parsePath);
  const pairings = spread(spans, PAIRED_RECORDS).flatMap((span) => [
    ...filler.pair(span),
    ...pairPath(paths, span[0]?.parent),
  ]);
  const present = new Set(page.document.elements.flatMap(landmarksOf));
  const known = new Set([...filler.tolerance.vocabulary, ...paths.flat().flatMap(({ tokens }) => tokens)]);
  return withRenaming(locator, inferRenaming(pairings, present, known));
}

/** Gives each lost token the new one that most nearly stands on the same elements. No two get the same. */
function inferRenaming(
  pairings: readonly Pairing[],
  present: ReadonlySet<string>,
  known: ReadonlySet<string>,
): Renaming {
  const isLost = (token: string): boolean => !present.has(token);
  const isNew = (token: string): boolean => !known.has(token);
  const olds = tally(pairings.flatMap(({ wanted }) => wanted));
  const news = tally(pairings.flatMap(({ found }) => found));
  const together = tally(
    pairings.flatMap(({ wanted, found }) =>
      wanted.filter(isLost).flatMap((old) => found.filter(isNew).map((token) => `${old} ${token}`)),
    ),
  );
  const options = [...together].flatMap(([pair, count]) => {
    const [old = "", token = ""] = pair.split(" ");
    const [before = 0, now = 0] = [olds.get(old), news.get(token)];
    return count >= LEAST_SHARE * before ? [{ old, token, overlap: count / (before + now - count) }] : [];
  });
  const renaming = new Map<string, string>();
  const taken = new Set<string>();
  for (const { old, token } of options.sort((a, b) => b.overlap - a.overlap)) {
    if (renaming.has(old) || taken.has(token)) continue;
    renaming.set(old, token);
    taken.add(token);
  }
  return renaming;
}

/** A parent's ancestors against the path that their tags follow furthest, from the inside out. */
function pairPath(paths: readonly Pattern[][], parent: Element | null | undefined): Pairing[] {
  const ancestry = parent ? ancestryOf(parent).reverse() : [];
  const follow = (path: Pattern[]): Pairing[] => {
    const pairings: Pairing[] = [];
    for (const [n, { tag, tokens }] of path.toReversed().entries()) {
      const element = ancestry[n];
      if (element?.tag !== tag) break;
      pairings.push({ wanted: tokens, found: landmarksOf(element) });
    }
    return pairings;
  };
  return best(paths.map(follow), ({ length }) => length) ?? [];
}

function withRenaming(locator: MarkupLocator, renaming: Renaming): MarkupLocator {
  const renamed = (pattern: string): string => renameTokens(pattern, renaming);
  const renameSlot = (slot: Slot): Slot => ({
    ...slot,
    match: renamed(slot.match),
    ...(slot.cues && { cues: slot.cues.map(renamed) }),
    ...(slot.children && { children: slot.children.map(renameSlot) }),
  });
  return { ...locator, parents: locator.parents.map(renamed), template: locator.template.map(renameSlot) };
}
