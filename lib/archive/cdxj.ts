import { surt } from "./surt.ts";

/** Where in which WARC file one capture lies. */
export interface IndexEntry {
  url: string;
  fetchedAt: string;
  status: number;
  mime: string;
  sha256: string;
  offset: number;
  length: number;
  filename: string;
}

function cdxjLine({ url, fetchedAt, status, mime, sha256, offset, length, filename }: IndexEntry): string {
  const timestamp = fetchedAt.replace(/\D/g, "").slice(0, 14);
  const block = {
    url,
    mime,
    status: `${status}`,
    digest: `sha256:${sha256}`,
    length: `${length}`,
    offset: `${offset}`,
  };
  return `${surt(url)} ${timestamp} ${JSON.stringify({ ...block, filename })}\n`;
}

/** A CDXJ index: sorted, since replay tools search it by halves. */
export function cdxj(entries: IndexEntry[]): string {
  return entries.map(cdxjLine).sort().join("");
}

/** One index from several. Each key is made afresh, as an earlier release spelled some otherwise. */
export function mergeIndexes(indexes: string[]): string {
  const rekeyed = (line: string): string => {
    const { url } = JSON.parse(line.slice(line.indexOf(" {"))) as IndexEntry;
    return surt(url) + line.slice(line.indexOf(" "));
  };
  return (indexes.join("").match(/.*\n/g) ?? []).map(rekeyed).sort().join("");
}

/** Where an index puts the records with this body. A damaged line gives nothing. */
export function placesOf(index: string, sha256: string): Pick<IndexEntry, "offset" | "length">[] {
  const place = new RegExp(`"digest":"sha256:${sha256}","length":"([1-9]\\d{0,11})","offset":"(\\d{1,15})"`, "g");
  return Array.from(index.matchAll(place), ([, length, offset]) => ({
    offset: Number(offset),
    length: Number(length),
  }));
}
