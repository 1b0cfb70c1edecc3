import type { ParsedPage } from "../../dom/page.ts";
import { score } from "../../model/linear.ts";
import { best } from "../../model/statistics.ts";
import { findAsides } from "./asides.ts";
import { readFlow } from "./pieces.ts";
import { titleOptions } from "./roles/title.ts";
import { TITLE_WEIGHTS } from "./roles/weights.ts";
import { findShown } from "./shown.ts";
import { findStated } from "./stated.ts";
import type { Fact, Sheet } from "./types.ts";

/** Weighing takes time with the square of their number, and an item is not this far from its heading. */
const MOST_FACTS = 4000;

const sheets = new WeakMap<ParsedPage, Sheet>();

/** Reads once for each parsed page, however often it is asked. */
export function readSheet(page: ParsedPage): Sheet {
  const sheet = sheets.get(page) ?? survey(page);
  sheets.set(page, sheet);
  return sheet;
}

function survey(page: ParsedPage): Sheet {
  const flow = readFlow(page.document);
  const { pieces } = flow;
  const all = findShown(page, flow);
  const names = titleOptions({ page, pieces, shown: all, stated: findStated(page) }).filter(
    ({ fact }) => fact.from >= 0,
  );
  const heading = best(names, ({ features }) => score(TITLE_WEIGHTS, features))?.fact;
  const asides = findAsides(page.document, flow, heading?.element);
  const isAside = (at: number): boolean => asides[pieces[at]?.element.index ?? 0] === 1;
  const shown = all.filter(({ element, from, to }) =>
    to > from ? !isAside(from) && !isAside(to - 1) : !asides[element?.index ?? 0],
  );
  return { page, pieces, shown: nearest(shown, heading), stated: findStated(page, asides), heading, asides };
}

function nearest(facts: Fact[], heading: Fact | undefined): Fact[] {
  const at = facts.findIndex(({ from }) => from >= (heading?.from ?? 0));
  const start = Math.max(0, Math.min(at - MOST_FACTS / 4, facts.length - MOST_FACTS));
  return facts.slice(start, start + MOST_FACTS);
}
