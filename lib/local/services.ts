import { existsSync } from "node:fs";
import { join } from "node:path";
import { openFetcher, SharedBrowser } from "../fetch/index.ts";
import { postJson } from "../fetch/post.ts";
import { inlineEngine } from "../service/engine.ts";
import { QUEUE_NAMES, type QueueJobs, type QueueName } from "../service/messages.ts";
import type { Config, Log, Queues, Services } from "../service/ports.ts";
import { Table } from "../store/table.ts";
import { type DataFolder, openDataFolder } from "./data-folder.ts";
import { EngineThreads } from "./engine-threads.ts";
import { SILENT_LOG } from "./log.ts";
import { FolderObjects } from "./objects.ts";
import { FolderQueue } from "./queue.ts";
import { LocalSchedules } from "./schedules.ts";
import { environmentSecrets } from "./secrets.ts";
import { StagedUploads } from "./uploads.ts";

/** The build puts it beside every chunk. Run from its sources, the server has none and uses one thread. */
const THREAD_SCRIPT = new URL("./engine-thread.js", import.meta.url);
const REMEMBERED_ANNOUNCEMENTS = 200;

export type LocalQueues = { [Name in QueueName]: FolderQueue<QueueJobs[Name]> };

export interface LocalOptions {
  config?: Partial<Config>;
  log?: Log;
  /** The environment variables that headers may refer to; see `environmentSecrets`. */
  secrets?: string[];
  /** A browser's path, or a remote one's address. */
  browser?: string;
  /** The address at which the server takes an upload or gives a download, from its path and query. */
  address?: (path: string) => string;
}

/** The ports on one data folder. No queue or schedule runs until it is started. */
export interface LocalServices {
  services: Services;
  folder: DataFolder;
  queues: LocalQueues;
  schedules: LocalSchedules;
  uploads: StagedUploads;
  close(): Promise<void>;
}

export async function openLocalServices(path: string, options: LocalOptions = {}): Promise<LocalServices> {
  const { log = SILENT_LOG, address = (path) => path } = options;
  const folder = await openDataFolder(path);
  const queues = await openQueues(folder, log);
  const sender: Queues = {
    async send(name, jobs, { delaySeconds } = {}) {
      for (const job of jobs) await queues[name].send(job, delaySeconds);
    },
  };
  const schedules = new LocalSchedules(folder.schedules, sender, log);
  const uploads = new StagedUploads(folder, sender, address);
  const threads = existsSync(THREAD_SCRIPT) ? new EngineThreads(THREAD_SCRIPT) : undefined;
  const renderer = new SharedBrowser(options.browser);
  const services: Services = {
    table: new Table(folder.items),
    engine: threads ?? inlineEngine(),
    openFetcher,
    renderer,
    post: postJson,
    objects: new FolderObjects(folder.objects, folder.scratch, address),
    inbox: uploads,
    queues: sender,
    schedules,
    announcer: loggingAnnouncer(log),
    secrets: environmentSecrets(options.secrets),
    // The API shows the same state, and nothing here could ring an alarm.
    metrics: { count: () => undefined },
    log,
    now: () => new Date(),
    config: { allowPrivate: false, ...options.config },
  };
  const close = async (): Promise<void> => {
    await schedules.stop();
    await Promise.all(Object.values(queues).map((queue) => queue.stop()));
    await Promise.all([threads?.stop(), renderer.close()]);
    folder.release();
  };
  return { services, folder, queues, schedules, uploads, close };
}

async function openQueues(folder: DataFolder, log: Log): Promise<LocalQueues> {
  const open = async (name: QueueName) => [
    name,
    await FolderQueue.open(join(folder.queues, name), folder.scratch, log),
  ];
  return Object.fromEntries(await Promise.all(QUEUE_NAMES.map(open)));
}

/** Announcements come at least once, and whoever reads the log should see each only once. */
function loggingAnnouncer(log: Log): Services["announcer"] {
  let recent: string[] = [];
  return {
    async publish({ summary, id, type, site }) {
      if (recent.includes(id)) return;
      recent = [id, ...recent].slice(0, REMEMBERED_ANNOUNCEMENTS);
      log.warn(summary, { announcement: id, type, site });
    },
  };
}
