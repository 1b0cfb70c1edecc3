import type { ParsedPage } from "../../dom/page.ts";
import { score } from "../../model/linear.ts";
import { best } from "../../model/statistics.ts";
import { findAsides } from "./asides.ts";
import { readFlow } from "./pieces.ts";
import { titleOptions } from "./roles/title.ts";
import { TITLE_WEIGHTS } from "./roles/weights.ts";
import { findShown } from "./shown.ts";
import { findStated } from "./stated.ts";
import type { Sheet } from "./types.ts";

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
  return { page, pieces, shown, stated: findStated(page, asides), heading, asides };
}
