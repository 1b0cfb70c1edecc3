// A kept page's bytes, as they were received.
import type { Page } from "../../engine/dom/index.ts";
import { sha256, sitePrefix } from "../../store/keys.ts";
import type { Original, Snapshot } from "../../store/snapshots.ts";
import { NotFoundError } from "../errors.ts";
import type { Services } from "../ports.ts";

export interface Received {
  site: string;
  bytes: Uint8Array;
  /** Where the bytes are stored already. */
  storedAt?: Pick<Original, "key" | "version">;
  /** The site has probably had these bytes before. */
  isRepeat?: boolean;
}

export async function storeOriginal({ objects, config }: Services, received: Received): Promise<Original> {
  const { site, bytes, storedAt, isRepeat } = received;
  const facts = { sha256: sha256(bytes), size: bytes.length };
  if (storedAt) return { ...storedAt, ...facts };
  const key = `${sitePrefix("pages", site)}${facts.sha256}`;
  // Where pages expire, the write is needed even so: it renews their time to live.
  const isThere = isRepeat && config.pageDays === undefined && (await objects.size(key)) === bytes.length;
  if (!isThere) await objects.put(key, bytes, { contentType: "application/octet-stream" });
  return { key, ...facts };
}

/** Undefined once they have expired. */
async function findOriginal({ objects, inbox }: Services, { original }: Snapshot): Promise<Uint8Array | undefined> {
  if (!original) return undefined;
  const { key, version, size } = original;
  return version === undefined ? objects.get(key) : (await inbox.read({ key, version }, size))?.bytes;
}

export async function readOriginal(services: Services, snapshot: Snapshot): Promise<Uint8Array> {
  const bytes = await findOriginal(services, snapshot);
  if (!bytes) throw new NotFoundError(`The page of snapshot ${snapshot.id} is not kept.`);
  return bytes;
}

export async function storedPage(services: Services, snapshot: Snapshot): Promise<Page> {
  const { url, headers, encoding, fetchedAt } = snapshot;
  return { html: await readOriginal(services, snapshot), url, headers, encoding, fetchedAt };
}
