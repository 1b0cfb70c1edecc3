// Edits of a site's columns. One edit reaches the wrapper of every layout, and makes one version.
import { BadWrapperError } from "../../engine/errors.ts";
import { editWrapper, type Wrapper, type WrapperEdits } from "../../engine/records/index.ts";
import { partsOf } from "../../store/record-parts.ts";
import type { Site } from "../../store/sites.ts";
import type { OpenPage } from "../engine.ts";
import { ConflictError } from "../errors.ts";
import type { Services } from "../ports.ts";
import { recordSet } from "../records/read.ts";
import { openIfKept, type SiteWrapper, wrappersInUse } from "./in-use.ts";
import { addOrRefuse, type Draft, loadSite, loadVersion, namesOf } from "./versions.ts";

/** How many of the served pages an example is looked for in. Someone is waiting. */
const SEARCHED_PAGES = 5;

export async function editColumns(services: Services, name: string, edits: WrapperEdits): Promise<Site> {
  const site = await loadSite(services, name);
  const [current, ...rest] = await wrappersInUse(services, site);
  if (!current) throw new ConflictError(`"${name}" has no wrapper yet.`);
  const wrapper = await edit(services, site, current, [edits]);
  const others: Draft["others"] = [];
  for (const other of rest) {
    try {
      others.push({
        source: other.source,
        wrapper: await edit(services, site, other, variantsFor(other.wrapper, edits)),
      });
    } catch (error) {
      // This layout goes out of use. Its next page is repaired from the current wrapper, and so gets the rule.
      if (!(error instanceof BadWrapperError)) throw error;
    }
  }
  const { version: basedOn, source } = current;
  const { snapshot } = await loadVersion(services, site, basedOn);
  const change = { renames: edits.rename, drops: true, replaces: site.layout.active };
  return addOrRefuse(services, site, { wrapper, others, origin: "edited", basedOn, source, snapshot, ...change });
}

/** Applies the first of some edits that works, on the first page that allows it. */
async function edit(services: Services, site: Site, used: SiteWrapper, variants: WrapperEdits[]): Promise<Wrapper> {
  let refusal: unknown;
  for (const edits of variants) {
    const needsPage = Boolean(edits.add?.length) || edits.split !== undefined;
    for await (const page of needsPage ? samplePages(services, site, used) : [undefined]) {
      try {
        return page
          ? await services.engine.run("editWrapper", used.wrapper, edits, page)
          : editWrapper(used.wrapper, edits);
      } catch (error) {
        if (!(error instanceof BadWrapperError)) throw error;
        refusal ??= error;
      }
    }
  }
  throw refusal;
}

/** The kept pages that a wrapper fits. Where there is none, `undefined`: it remembers a few values itself. */
async function* samplePages(services: Services, site: Site, used: SiteWrapper): AsyncGenerator<OpenPage | undefined> {
  const served: string[] = [];
  for await (const { snapshot } of partsOf(services.table, recordSet(site)))
    if (served.push(snapshot) === SEARCHED_PAGES) break;
  const { snapshot: sample } = await loadVersion(services, site, used.source);
  let isFound = false;
  for (const id of new Set([...served, sample])) {
    const page = await openIfKept(services, id);
    if (!page || !(await services.engine.run("fits", used.wrapper, page))) continue;
    isFound = true;
    yield page;
  }
  if (!isFound) yield undefined;
}

/** An edit as another layout can take it: for the columns that it has, and with less said of the new ones. */
function variantsFor({ columns, hidden = [] }: Wrapper, edits: WrapperEdits): WrapperEdits[] {
  const names = namesOf([...columns, ...hidden]);
  const rename = Object.fromEntries(Object.entries(edits.rename ?? {}).filter(([name]) => names.includes(name)));
  const present = [...names, ...Object.values(rename)];
  const split =
    edits.split && Object.fromEntries(Object.entries(edits.split).filter(([name]) => present.includes(name)));
  const withAdded = (add: WrapperEdits["add"] = []): WrapperEdits => {
    const known = new Set([...present, ...Object.values(split ?? {}).flat(), ...add.map(({ name }) => name)]);
    const [drop, order, key] = [edits.drop, edits.order, edits.key].map((list) =>
      list?.filter((name) => known.has(name)),
    );
    return { rename, split, add, drop, order, key, where: edits.where };
  };
  const byName = edits.add?.map(({ example: _, ...rule }) => rule);
  return edits.add ? [withAdded(edits.add), withAdded(byName), withAdded()] : [withAdded()];
}
