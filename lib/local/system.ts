import { setTimeout as sleep } from "node:timers/promises";
import { Hono } from "hono";
import { answerError, createApi } from "../api/app.ts";
import { checkProxy } from "../fetch/transport.ts";
import { crawlWorker } from "../service/archive/worker.ts";
import { ingestWorker } from "../service/ingest-worker.ts";
import { notifyWorker } from "../service/notify/worker.ts";
import type { Config, Log, Services } from "../service/ports.ts";
import { extractWorker, verifyWorker } from "../service/runs/workers.ts";
import { revealProxy } from "../service/sites/proxy.ts";
import { checkHealth } from "../service/upkeep.ts";
import { EXPORT_DAYS, PREFIX } from "../store/keys.ts";
import { consoleFiles } from "./console-files.ts";
import { removeOlderThan } from "./files.ts";
import { loopbackGuard } from "./guard.ts";
import { InboxWatcher } from "./inbox-watcher.ts";
import { type Listening, listen } from "./listen.ts";
import { environmentSecrets } from "./secrets.ts";
import { type LocalOptions, type LocalServices, openLocalServices } from "./services.ts";
import { TeamGate } from "./team-gate.ts";
import { transferRoutes } from "./transfers.ts";

export interface SystemOptions
  extends Partial<Pick<Config, "allowPrivate" | "proxy">>,
    Pick<LocalOptions, "secrets" | "browser"> {
  data: string;
  /** Any free one when absent. */
  port?: number;
  /** 127.0.0.1 when absent. */
  host?: string;
  /** Makes it a team's server, which answers only those who have this. */
  token?: string;
  log?: Log;
}

export interface System {
  services: Services;
  url: string;
  inbox: string;
  /** Resolves once the inbox has been taken and no job is running or about to. */
  idle(): Promise<void>;
  stop(): Promise<void>;
}

const HOUSEKEEPING_MS = 5 * 60_000;
const IDLE_HORIZON_MS = 10_000;

/** The whole system in this process: inbox, queues, schedules, API and console. */
export async function startSystem({
  data,
  port = 0,
  host,
  token,
  log,
  allowPrivate = false,
  proxy,
  secrets,
  browser,
}: SystemOptions): Promise<System> {
  if (proxy) checkProxy(await revealProxy(environmentSecrets(secrets), proxy));
  let server: Listening | undefined;
  const gate = token === undefined ? undefined : new TeamGate(token);
  const local = await openLocalServices(data, {
    log,
    secrets,
    browser,
    config: { allowPrivate, proxy },
    address: (path) => gate?.presign(path) ?? `${server?.url}${path}`,
  });
  try {
    server = await listen(createServer(local, gate).fetch, port, host);
    return await run(local, server);
  } catch (error) {
    await server?.close();
    await local.close();
    throw error;
  }
}

async function run(local: LocalServices, server: Listening): Promise<System> {
  const { services, folder, queues } = local;
  const watcher = new InboxWatcher(folder.inbox, local.uploads, services);
  startWorkers(local);
  await local.schedules.start();
  await watcher.start();
  const stopHousekeeping = startHousekeeping(local);
  return {
    services,
    url: server.url,
    inbox: folder.inbox,
    async idle() {
      const asked = performance.now();
      const isIdle = () =>
        watcher.isCalmSince(asked) && Object.values(queues).every((queue) => queue.isIdle(IDLE_HORIZON_MS));
      while (!isIdle()) await sleep(20);
    },
    async stop() {
      await Promise.all([server.close(), watcher.stop(), stopHousekeeping()]);
      await local.close();
    },
  };
}

function createServer(local: LocalServices, gate: TeamGate | undefined): Hono {
  const { services } = local;
  const api = createApi(services);
  const onError = (error: Error): Response => answerError(error, services.log);
  const routes = transferRoutes(local)
    .all("*", (c) => api.fetch(c.req.raw))
    .onError(onError);
  const server =
    gate?.guard(routes.fetch, services.table) ?? new Hono().use(loopbackGuard, consoleFiles()).route("/", routes);
  return server.onError(onError);
}

function startWorkers({ services, queues, uploads }: LocalServices): void {
  queues.ingest.start(async (job, delivery) => {
    await ingestWorker(services, job, delivery);
    if (job.kind === "upload") await uploads.discard(job);
  });
  queues.verify.start((job, delivery) => verifyWorker(services, job, delivery));
  queues.extract.start((job, delivery) => extractWorker(services, job, delivery));
  queues.crawl.start((job, delivery) => crawlWorker(services, job, delivery));
  queues.notify.start((job, delivery) => notifyWorker(services, job, delivery));
}

function startHousekeeping({ services, folder }: LocalServices): () => Promise<void> {
  const tidy = async (): Promise<void> => {
    try {
      await checkHealth(services);
      await removeOlderThan(`${folder.objects}/${PREFIX.exports}`, Date.now() - EXPORT_DAYS * 86_400_000);
    } catch (error) {
      services.log.error("Housekeeping failed", { error });
    }
  };
  let latest = tidy();
  const timer = setInterval(() => {
    latest = latest.then(tidy);
  }, HOUSEKEEPING_MS);
  return () => {
    clearInterval(timer);
    return latest;
  };
}
