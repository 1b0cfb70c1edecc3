import manifest from "../../package.json" with { type: "json" };
import type { Capture } from "./capture.ts";
import { Meter } from "./checksums.ts";
import { type Chunks, type NamedFile, zipFile } from "./zip.ts";

export interface WaczContent {
  title: string;
  created: string;
  /** Each is opened only when its turn comes. */
  warcs: { filename: string; open(): Chunks }[];
  cdxj: string;
  /** In the order of fetching. */
  captures: Capture[];
}

/** The bytes of a WACZ 1.1.1 package. Nothing in it is compressed again, so that replay tools can read ranges. */
export function waczFile(content: WaczContent): AsyncIterable<Uint8Array> {
  return zipFile(waczEntries(content), { compress: false, mtime: new Date(content.created) });
}

async function* waczEntries({ title, created, warcs, cdxj, captures }: WaczContent): AsyncGenerator<NamedFile> {
  const pages = captures.filter(({ page, role }) => page && role === "page");
  const meters = new Map<string, Meter>();
  const metered = (path: string, chunks: Chunks): NamedFile => {
    const meter = new Meter();
    meters.set(path, meter);
    return { path, chunks: meter.pass(chunks) };
  };
  yield metered("pages/pages.jsonl", [pageList(pages)]);
  // pywb imports no index that ends in ".cdxj".
  yield metered("indexes/index.cdx", [cdxj]);
  for (const { filename, open } of warcs) yield metered(`archive/${filename}`, open());
  const description = {
    profile: "data-package",
    wacz_version: "1.1.1",
    title,
    created,
    software: `${manifest.name} ${manifest.version}`,
    mainPageUrl: pages[0]?.url,
    mainPageDate: pages[0]?.fetchedAt,
    resources: Array.from(meters, ([path, { sha256, bytes }]) => {
      return { name: path.slice(path.indexOf("/") + 1).toLowerCase(), path, hash: `sha256:${sha256}`, bytes };
    }),
  };
  const path = "datapackage.json";
  yield metered(path, [JSON.stringify(description, null, 2)]);
  const digest = { path, hash: `sha256:${meters.get(path)?.sha256}` };
  yield { path: "datapackage-digest.json", chunks: [JSON.stringify(digest)] };
}

function pageList(pages: Capture[]): string {
  const header = { format: "json-pages-1.0", id: "pages", title: "All Pages" };
  const lines = pages.map(({ key, url, fetchedAt, page }) => ({ id: key, url, ts: fetchedAt, title: page?.title }));
  return [header, ...lines].map((line) => `${JSON.stringify(line)}\n`).join("");
}
