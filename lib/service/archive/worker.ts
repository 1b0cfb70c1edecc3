import { drive } from "../jobs/drive.ts";
import type { Worker } from "../messages.ts";
import { startScheduledCrawl } from "./crawls.ts";
import { buildExport } from "./exports.ts";
import { crawlJob } from "./job.ts";

export const crawlWorker: Worker<"crawl"> = async (services, job, delivery) => {
  if (job.kind === "scheduled") return startScheduledCrawl(services, job);
  if (job.kind === "export") return buildExport(services, job);
  const crawl = crawlJob(services, { site: job.site, id: job.crawl }, { fetching: { idle: delivery.idle } });
  await drive(services, crawl, job.turn, delivery);
};
