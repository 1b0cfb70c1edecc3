import { gunzipSync, gzipSync } from "node:zlib";
import type { HostTurn, HostTurns, RobotsCache } from "../fetch/index.ts";
import { stableId } from "./keys.ts";
import { expiryAfter, type Key, type Table } from "./table.ts";

/** Longer than any host can be held. */
const KEEP_DAYS = 2;
/** RFC 9309 lets a robots.txt be cached for a day. */
const ROBOTS_FRESH_MS = 86_400_000;
const MAX_PACKED_LENGTH = 300_000;

/** Turns that hold across every process that shares the table. */
export function tableTurns(table: Table, now: () => Date): HostTurns {
  return {
    async change(host, edit) {
      const expiresAt = expiryAfter(now(), KEEP_DAYS);
      await table.change<HostTurn | number>(
        { pk: `host#${host}`, sk: "turn" },
        // The first release stored `freeAt` alone.
        (turn) => edit(typeof turn === "number" ? { freeAt: turn, setAt: 0 } : turn),
        { expiresAt },
      );
    },
  };
}

/** One item for each site and origin, which counts only within the `job` that wrote it. */
export function tableRobots(table: Table, now: () => Date, site: string, job: string): RobotsCache {
  const key = (origin: string): Key => ({ pk: `robots#${stableId(site, origin)}`, sk: "robots" });
  return {
    async get(origin) {
      const kept = await table.get<{ job: string; at: number; packed: string }>(key(origin));
      if (kept?.job !== job || now().getTime() - kept.at > ROBOTS_FRESH_MS) return undefined;
      return gunzipSync(Buffer.from(kept.packed, "base64")).toString();
    },
    async put(origin, text) {
      const packed = gzipSync(text).toString("base64");
      if (packed.length > MAX_PACKED_LENGTH) return;
      await table.put(key(origin), { job, at: now().getTime(), packed }, { expiresAt: expiryAfter(now(), KEEP_DAYS) });
    },
  };
}
