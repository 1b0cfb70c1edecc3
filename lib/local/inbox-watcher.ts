import type { Stats } from "node:fs";
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../engine/limits.ts";
import { isStrayFile } from "../service/ingest/inbox-keys.ts";
import type { Services } from "../service/ports.ts";
import { sha256, stableId } from "../store/keys.ts";
import { isDiskFull, unlessMissing } from "./files.ts";
import { filesOpenForWriting } from "./open-files.ts";
import type { StagedUploads } from "./uploads.ts";

/** What was last taken from a path. */
interface Taken {
  signature: string;
  digest: string;
  version: string;
  uploadedAt?: string;
}

const PARTITION = "inbox";
const POLL_MS = 250;
/** How long a file must stand still: briefly if it ends as a page does, longer if it may be half of one. */
const SETTLE_MS = { finished: 200, doubtful: 4000 };

const signatureOf = ({ size, mtimeMs, ctimeMs }: Stats): string => `${size}:${mtimeMs}:${ctimeMs}`;
const looksFinished = (bytes: Buffer): boolean => /<\/html\s*>/i.test(bytes.subarray(-1024).toString("latin1"));

/** Turns files in the inbox folder into uploads. It polls, since change events are lost on network and synced disks. */
export class InboxWatcher {
  readonly #folder: string;
  readonly #uploads: StagedUploads;
  readonly #services: Services;
  readonly #taken = new Map<string, Taken>();
  #unsettled = new Map<string, { signature: string; since: number }>();
  readonly #reported = new Set<string>();
  readonly #stopped = new AbortController();
  #watching: Promise<void> | undefined;
  #calmSince = 0;
  /** Looked up at most once a scan. */
  #beingWritten: Set<string> | undefined;

  constructor(folder: string, uploads: StagedUploads, services: Services) {
    this.#folder = folder;
    this.#uploads = uploads;
    this.#services = services;
  }

  async start(): Promise<void> {
    for await (const { sk, value } of this.#services.table.all<Taken>({ pk: PARTITION })) this.#taken.set(sk, value);
    this.#watching = this.#watch();
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    await this.#watching;
  }

  /** Whether a scan begun after `time`, by `performance.now()`, left nothing to take. */
  isCalmSince(time: number): boolean {
    return this.#calmSince > time;
  }

  async #watch(): Promise<void> {
    const { signal } = this.#stopped;
    while (!signal.aborted) {
      const started = performance.now();
      await this.#scan();
      if (this.#unsettled.size === 0) this.#calmSince = started;
      // A large, quiet inbox is looked at less often.
      const pause =
        this.#unsettled.size > 0 ? POLL_MS : Math.min(Math.max(POLL_MS, (performance.now() - started) * 5), 5000);
      await sleep(pause, undefined, { signal }).catch(() => undefined);
    }
  }

  async #scan(): Promise<void> {
    const before = this.#unsettled;
    this.#unsettled = new Map();
    this.#beingWritten = undefined;
    for (const key of (await this.#keysBelow("")).sort()) {
      if (this.#stopped.signal.aborted) return;
      try {
        const stats = await unlessMissing(stat(join(this.#folder, key)));
        if (!stats?.isFile()) continue;
        const signature = signatureOf(stats);
        if (this.#taken.get(stableId(key))?.signature === signature) continue;
        const seen = before.get(key);
        const since = seen?.signature === signature ? seen.since : performance.now();
        if (!(await this.#takeIfSettled(key, stats, performance.now() - since)))
          this.#unsettled.set(key, { signature, since });
      } catch (error) {
        this.#report(key, error);
      }
    }
  }

  /** A folder that cannot be read holds up no other. Only a site's own folder may be a link, so there are no loops. */
  async #keysBelow(prefix: string): Promise<string[]> {
    const keys: string[][] = [];
    try {
      for (const entry of (await unlessMissing(readdir(join(this.#folder, prefix), { withFileTypes: true }))) ?? []) {
        const key = prefix + entry.name;
        if (isStrayFile(key)) continue;
        if (key.includes("\ufffd")) this.#report(key, new Error("Its name is not UTF-8: rename it."));
        if (!entry.isDirectory()) keys.push([key]);
        if (entry.isDirectory() || (prefix === "" && entry.isSymbolicLink()))
          keys.push(await this.#keysBelow(`${key}/`));
      }
    } catch (error) {
      this.#report(prefix, error);
    }
    return keys.flat();
  }

  async #takeIfSettled(key: string, stats: Stats, stillMs: number): Promise<boolean> {
    if (stillMs < SETTLE_MS.finished) return false;
    const path = join(this.#folder, key);
    const bytes = stats.size > LIMITS.pageBytes ? undefined : await readFile(path);
    if (!(bytes && looksFinished(bytes))) {
      if (stillMs < SETTLE_MS.doubtful) return false;
      this.#beingWritten ??= filesOpenForWriting();
      if (this.#beingWritten.has(await realpath(path))) return false;
    }
    if (signatureOf(await stat(path)) !== signatureOf(stats)) return false;
    await this.#take(key, stats, bytes);
    return true;
  }

  /** A file that was only touched or copied is no new upload, and a crash in here repeats the same version. */
  async #take(key: string, stats: Stats, bytes: Buffer | undefined): Promise<void> {
    const id = stableId(key);
    const last = this.#taken.get(id);
    const digest = sha256(bytes ?? String(stats.size));
    const version = last?.digest === digest ? last.version : stableId(key, last?.version ?? "", digest);
    // The files of a folder that was moved in keep their times, yet come after those that they replace.
    const before = last?.uploadedAt ? Date.parse(last.uploadedAt) : 0;
    const changedAt = stats.ctime.getTime();
    const time = changedAt > before ? changedAt : Math.max(this.#services.now().getTime(), before + 1);
    const uploadedAt = new Date(time).toISOString();
    if (version !== last?.version) {
      await this.#uploads.accept({ key, version }, { bytes, size: stats.size, uploadedAt, metadata: {} });
    }
    const taken = { signature: signatureOf(stats), digest, version, uploadedAt };
    await this.#services.table.put({ pk: PARTITION, sk: id }, taken);
    this.#taken.set(id, taken);
  }

  #report(file: string, error: unknown): void {
    const message = isDiskFull(error)
      ? "The disk is full. The inbox waits until there is space"
      : "Cannot read the inbox";
    if (this.#reported.has(message + file)) return;
    this.#reported.add(message + file);
    this.#services.log.error(message, { file, error });
  }
}
