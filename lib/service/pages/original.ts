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
}

export async function storeOriginal({ objects }: Services, { site, bytes, storedAt }: Received): Promise<Original> {
  const digest = sha256(bytes);
  const place = storedAt ?? { key: `${sitePrefix("pages", site)}${digest}` };
  // Written even if that content is there already, since the write renews its time to live.
  if (!storedAt) await objects.put(place.key, bytes, { contentType: "application/octet-stream" });
  return { ...place, sha256: digest, size: bytes.length };
}

/** Undefined once they have expired. */
export async function findOriginal(
  { objects, inbox }: Services,
  { original }: Snapshot,
): Promise<Uint8Array | undefined> {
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
