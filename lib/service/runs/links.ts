import { TpgridError } from "../../engine/errors.ts";
import type { Following } from "../../store/links.ts";
import { type Run, refOf } from "../../store/runs.ts";
import type { Site } from "../../store/sites.ts";
import type { FollowContext, LinkRequest } from "../follow/context.ts";
import { followStep, startFollowing } from "../follow/follow.ts";
import { joinLinks, toPublish } from "../follow/join.ts";
import { withStates } from "../follow/report.ts";
import type { Next } from "../jobs/drive.ts";
import type { Frontier } from "../jobs/frontier.ts";
import type { Lease } from "../jobs/lease.ts";
import type { Delivery } from "../messages.ts";
import type { Services } from "../ports.ts";
import type { PageRecords } from "../records/publish.ts";
import { needRoom } from "../room.ts";
import { linkFrontierOf } from "./laps.ts";
import { Session } from "./session.ts";
import type { ListedPage } from "./walk.ts";
import { MAX_RUN_BYTES, type PageTable, putWorkFile } from "./work-files.ts";

/** The steps in which a run follows its records' links; see ../follow. */
export class RunLinks {
  readonly #services: Services;
  readonly #lease: Lease<Run>;
  readonly #idle: Delivery["idle"];
  readonly #session: Session;
  #frontier: { lap: number; queues: Frontier<LinkRequest> } | undefined;
  /** A long page is planned in many slices. */
  #table: { page: ListedPage; records: PageTable } | undefined;

  constructor(services: Services, lease: Lease<Run>, { idle }: Delivery) {
    this.#services = services;
    this.#lease = lease;
    this.#idle = idle;
    this.#session = new Session(services, refOf(lease.state), {});
  }

  /** @param details The site that holds the detail wrappers, where pages are followed. */
  async step(site: Site, details: Site | undefined, pages: ListedPage[]): Promise<Next> {
    const { id, progress } = this.#lease.state;
    const before = progress?.following ?? startFollowing(site, details);
    // A run that a later one has overtaken fetches nothing, and takes the details that the site has.
    const isOvertaken = site.published !== undefined && site.published.run > id;
    const { state, waitMs = 0 } = isOvertaken
      ? { state: { ...before, stage: "done" as const } }
      : await followStep(this.#context(site, pages), before, details);
    await this.#lease.update({ progress: progress && { ...progress, following: state } });
    return waitMs > 0 ? { waitMs } : "more";
  }

  close(): Promise<void> {
    return this.#session.close();
  }

  #context(site: Site, pages: ListedPage[]): FollowContext {
    const [services, run] = [this.#services, this.#lease.state];
    const lap = run.progress?.lap ?? 0;
    if (this.#frontier?.lap !== lap) this.#frontier = { lap, queues: linkFrontierOf(services, run, lap) };
    return {
      ...{ services, site, run, idle: this.#idle, frontier: this.#frontier.queues },
      fetch: (request, options) => this.#session.fetch(site, request, options),
      table: async (index) => {
        const page = pages[index];
        if (!page) return undefined;
        if (this.#table?.page !== page) {
          this.#table = { page, records: await page.table() };
        }
        return { ...this.#table.records, number: page.number, url: page.finalUrl };
      },
    };
  }
}

/** A page's records as they are published. As they are compared, they are set aside for the run's end. */
export async function joinPage(
  services: Services,
  site: Site,
  run: Run,
  page: ListedPage,
  following: Following,
): Promise<{ table: PageRecords; following: Following }> {
  const table = await joinLinks(services, site, { ...(await page.table()), url: page.finalUrl });
  const { columns, records, types, joined } = table;
  const json = JSON.stringify({ columns, records, types, joined });
  const joinedBytes = (following.joinedBytes ?? 0) + Buffer.byteLength(json);
  if (joinedBytes > MAX_RUN_BYTES) {
    const size = `With their details, the run's records pass ${MAX_RUN_BYTES / 2 ** 20} MB.`;
    throw new TpgridError("too-large", `${size} Give follow a schema with fewer columns, or split the site.`);
  }
  needRoom(services, "records", joinedBytes);
  await putWorkFile(services.objects, refOf(run), `joined-${page.number}`, json);
  return { table: toPublish(table), following: { ...following, ...withStates(following, table), joinedBytes } };
}
