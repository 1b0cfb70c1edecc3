import type { Inspection } from "../../api/types.ts";
import { type Address, go, type Query, withQuery } from "../address.ts";
import { call, request } from "../api/client.ts";
import { hostOf } from "../ui/words.ts";

export const EXAMPLES = [
  { id: "books", name: "A bookshop", about: "Cards with prices and missing fields" },
  { id: "rivers", name: "A data table", about: "Headers, numbers and spanning cells" },
  { id: "catalogue", name: "A catalogue", about: "Records under nested headings" },
];

/** What was given in this tab. A link from elsewhere must not make the server fetch an address unasked. */
const given = { file: undefined as File | undefined, files: 0, urls: new Set<string>() };

export function openFile(file: File): void {
  given.file = file;
  go([], { file: file.name, n: ++given.files });
}

export function openUrl(url: string): void {
  given.urls.add(url);
  go([], { url, n: given.urls.size });
}

/** The page that an address names, if this tab can open it. */
export interface Source {
  name: string;
  /** A name for a site or a download. */
  shortName: string;
  url?: string;
  file?(): Promise<File>;
  inspect(options: Query): Promise<Inspection>;
}

export function sourceAt({ example, file, url, snapshot }: Address["query"]): Source | undefined {
  if (example && EXAMPLES.some(({ id }) => id === example))
    return fileSource(`${example}.html`, () => exampleFile(example));
  const dropped = given.file;
  if (dropped && dropped.name === file) return fileSource(dropped.name, async () => dropped);
  const remote = (page: Query) => (options: Query) =>
    call<Inspection>("POST", withQuery("/v1/inspect", { ...page, ...options }));
  if (url && given.urls.has(url)) return { name: url, shortName: hostOf(url) ?? "site", url, inspect: remote({ url }) };
  return snapshot ? { name: "A kept page", shortName: "records", inspect: remote({ snapshot }) } : undefined;
}

function fileSource(name: string, file: () => Promise<File>): Source {
  const inspect = async (options: Query) => call<Inspection>("POST", withQuery("/v1/inspect", options), await file());
  return { name, shortName: name.replace(/(\.\w{1,5})+$/, ""), file, inspect };
}

async function exampleFile(id: string): Promise<File> {
  return new File([await (await request("GET", `/console/examples/${id}.html`)).blob()], `${id}.html`);
}
