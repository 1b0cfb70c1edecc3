import { Readable } from "node:stream";
import { createApi } from "../../lib/api/app.ts";
import { openFetcher } from "../../lib/fetch/index.ts";
import { postJson } from "../../lib/fetch/post.ts";
import { SILENT_LOG } from "../../lib/local/log.ts";
import { SqliteItems } from "../../lib/local/sqlite-items.ts";
import { inlineEngine } from "../../lib/service/engine.ts";
import { MAX_ATTEMPTS } from "../../lib/service/messages.ts";
import type { Services } from "../../lib/service/ports.ts";
import { Table } from "../../lib/store/table.ts";

const WORKERS = {
  ingest: async () => (await import("../../lib/service/ingest-worker.ts")).ingestWorker,
  verify: async () => (await import("../../lib/service/runs/workers.ts")).verifyWorker,
  extract: async () => (await import("../../lib/service/runs/workers.ts")).extractWorker,
  crawl: async () => (await import("../../lib/service/archive/worker.ts")).crawlWorker,
  notify: async () => (await import("../../lib/service/notify/worker.ts")).notifyWorker,
};

export const TABLE_CALLS = ["read", "readMany", "write", "writeMany", "delete", "deleteMany", "query"];

function memoryObjects(stored: Map<string, Buffer>): Services["objects"] {
  return {
    put: async (key, body) => void stored.set(key, Buffer.from(body)),
    async putStream(key, body) {
      const chunks = [];
      for await (const chunk of body) chunks.push(Buffer.from(chunk));
      stored.set(key, Buffer.concat(chunks));
      return stored.get(key).length;
    },
    get: async (key) => stored.get(key),
    stream: async (key, start = 0) => stored.get(key) && Readable.from([stored.get(key).subarray(start)]),
    size: async (key) => stored.get(key)?.length,
    async *list(prefix) {
      for (const key of [...stored.keys()].filter((name) => name.startsWith(prefix)).sort()) {
        yield { key, size: stored.get(key)?.length ?? 0 };
      }
    },
    async delete(keys) {
      for (const key of keys) stored.delete(key);
    },
    downloadUrl: async (key) => `memory:${key}`,
  };
}

/**
 * The use cases on an in-memory table and bucket. Jobs wait in `jobs` until `drain` or `deliver` runs them, and the
 * clock is the real one plus whatever `advance` and delayed jobs have added.
 */
export async function testSystem(config = {}) {
  const items = new SqliteItems(":memory:");
  const objects = new Map<string, Buffer>();
  const [inbox, schedules, secrets] = [new Map(), new Map(), new Map()];
  const [jobs, announcements, deadLetters] = [[], [], []];
  const metrics: Record<string, number> = {};
  let offsetMs = 0;
  const now = () => new Date(Date.now() + offsetMs);

  const services: Services = {
    table: new Table(items),
    engine: inlineEngine(),
    openFetcher,
    renderer: { render: () => Promise.reject(new Error("Tests with a browser belong in test/browser.")) },
    post: postJson,
    objects: memoryObjects(objects),
    inbox: {
      async read({ version }, maxBytes) {
        const file = inbox.get(version);
        return file?.size > maxBytes ? { ...file, bytes: undefined } : file;
      },
      uploadTarget: async (key, headers) => ({ url: `memory:${key}`, headers }),
    },
    queues: {
      async send(queue, sent, { delaySeconds = 0 } = {}) {
        const dueAt = now().getTime() + delaySeconds * 1000;
        for (const job of sent) jobs.push({ queue, job: JSON.parse(JSON.stringify(job)), dueAt, attempt: 1 });
      },
    },
    schedules: {
      refusal: async () => undefined,
      put: async (schedule) => void schedules.set(`${schedule.site}/${schedule.purpose}`, schedule),
      remove: async (site, purpose) => void schedules.delete(`${site}/${purpose}`),
    },
    announcer: { publish: async (announcement) => void announcements.push(announcement) },
    secrets: { read: async (reference) => secrets.get(reference) },
    metrics: {
      count(name, value = 1) {
        metrics[name] = (metrics[name] ?? 0) + value;
      },
    },
    log: SILENT_LOG,
    now,
    config: { allowPrivate: true, ...config },
  };
  const api = createApi(services);

  async function deliver({ queue, job, attempt = 1 }, remainingMs = () => 600_000) {
    await (await WORKERS[queue]())(services, job, { attempt, remainingMs });
  }

  /** Runs jobs until none is left. One that throws fails the test, unless `retry` has it delivered again. */
  async function drain({ retry = false, remainingMs = undefined } = {}) {
    while (jobs.length > 0) {
      const message = jobs.sort((a, b) => a.dueAt - b.dueAt).shift();
      offsetMs += Math.max(0, message.dueAt - now().getTime());
      await deliver(message, remainingMs).catch((error) => {
        if (!retry) throw error;
        if (message.attempt >= MAX_ATTEMPTS) deadLetters.push({ ...message, error });
        else jobs.push({ ...message, attempt: message.attempt + 1, dueAt: now().getTime() });
      });
    }
  }

  /** Puts a file in the inbox and queues its event, which it returns. */
  function drop(key: string, content: string | Uint8Array, metadata = {}) {
    offsetMs += 1;
    const bytes = Buffer.from(content);
    const version = `v${inbox.size}`;
    inbox.set(version, { bytes, size: bytes.length, uploadedAt: now().toISOString(), metadata });
    const message = { queue: "ingest", job: { kind: "upload", key, version, sequence: "" }, dueAt: 0, attempt: 1 };
    jobs.push(message);
    return message;
  }

  /** Calls the API with JSON, and gives the status and the parsed answer. */
  async function call(method: string, path: string, body?: unknown) {
    const init =
      body === undefined ? {} : { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
    const response = await api.request(path, { method, ...init });
    const text = await response.text();
    const isJson = /^application\/(problem\+)?json/.test(response.headers.get("content-type") ?? "");
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  return {
    ...{ services, api, objects, inbox, jobs, deadLetters, announcements, schedules, secrets, metrics },
    ...{ deliver, drain, drop, call },
    items,
    /** Calls `listener(method, ...arguments)` at each call of the table's store. */
    onTableCall(listener) {
      for (const method of TABLE_CALLS) {
        const original = items[method].bind(items);
        items[method] = (...given) => {
          listener(method, ...given);
          return original(...given);
        };
      }
    },
    get: async (path: string) => (await call("GET", path)).body,
    async ingest(key: string, content: string | Uint8Array, metadata = {}) {
      drop(key, content, metadata);
      await drain();
    },
    advance(ms: number) {
      offsetMs += ms;
    },
    close: async () => items.close(),
  };
}
