// The ways to begin a draft: a file, an address, an example or a kept page.
import type { Inspection, PageSource } from "../../api/types.ts";
import type { Query } from "../../client/query.ts";
import { type Address, go } from "../address.ts";
import { call, request } from "../api/client.ts";
import { getSource } from "../api/pages.ts";
import { hostOf } from "../ui/words.ts";
import { type Draft, loadDraft, newId, saveDraft } from "./drafts.ts";
import { stepOf } from "./steps.ts";

export const EXAMPLES = [
  { id: "books", name: "A bookshop", about: "Cards with prices and missing fields" },
  { id: "bikes", name: "A table to mend", about: "Two facts in a line, hidden ratings and an advertisement" },
  { id: "rivers", name: "A data table", about: "Headers, numbers and spanning cells" },
  { id: "catalogue", name: "A catalogue", about: "Records under nested headings" },
];

type Origin = Pick<Draft, "id" | "name" | "shortName" | "file" | "fetched">;

export async function openFile(file: File): Promise<void> {
  const query = { file: file.name, draft: newId() };
  await beginWithFile(query.draft, file, query);
  go([], query);
}

export async function openUrl(url: string, render?: boolean): Promise<void> {
  const query = { url, draft: newId() };
  const origin = { id: query.draft, name: url, shortName: hostOf(url) ?? "site", fetched: { url, render } };
  await begin(origin, await call<PageSource>("POST", "/v1/source", { url, render }), query);
  go([], query);
}

/** The draft at an address. A link from elsewhere must not make the server fetch a `url` unasked. */
export async function draftAt(query: Address["query"]): ReturnType<typeof loadDraft> {
  const { example, snapshot, version, draft } = query;
  const id = draft ?? (example ? `example ${example}` : `snapshot ${snapshot} ${version}`);
  const known = await loadDraft(id);
  if (known) return known;
  if (EXAMPLES.some((each) => each.id === example)) {
    const content = await (await request("GET", `/console/examples/${example}.html`)).blob();
    await beginWithFile(id, new File([content], `${example}.html`), { example });
  } else if (snapshot) {
    const origin = { id, name: "A kept page", shortName: "records" };
    await begin(
      origin,
      await getSource({ snapshot }),
      { snapshot, version },
      version && { snapshot, version: Number(version) },
    );
  }
  return loadDraft(id);
}

async function beginWithFile(id: string, chosen: File, query: Query): Promise<void> {
  // A copy, since the browser refuses to read a chosen file once it has changed on disk.
  const file = new File([await chosen.arrayBuffer()], chosen.name);
  const origin = { id, name: file.name, shortName: file.name.replace(/(\.\w{1,5})+$/, ""), file };
  await begin(origin, await getSource({}, file), query);
}

async function begin(origin: Origin, source: PageSource, query: Query, wrapperOf?: object | ""): Promise<void> {
  const { page, styles, warnings, rendering } = source;
  const inspection = await call<Inspection>("POST", "/v1/inspect", { ...page, styles, ...wrapperOf });
  const { html: copy, collections, notice, needsBrowser, chosen } = inspection;
  const draft = { ...origin, page, copy, warnings, rendering, collections, notice, needsBrowser };
  await saveDraft(draft, { steps: [stepOf(inspection, { choice: {}, rank: chosen })], at: 0 }, query);
}
