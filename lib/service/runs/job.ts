import { TpgridError } from "../../engine/errors.ts";
import { changeRun, type Run, type RunRef, type Turn } from "../../store/runs.ts";
import { changeSite, getSite, type Site } from "../../store/sites.ts";
import { linkBasis } from "../follow/follow.ts";
import type { Job, Next, Steps } from "../jobs/drive.ts";
import type { Lease } from "../jobs/lease.ts";
import type { Delivery } from "../messages.ts";
import type { Services } from "../ports.ts";
import { syncDetails } from "../sites/details.ts";
import { relearnIfAsked } from "../sites/manage.ts";
import { isFetched } from "../sites/start-urls.ts";
import { type Conclusion, conclude, failure, obstructed } from "./conclude.ts";
import { doubtOf } from "./doubt.ts";
import { finish } from "./finish.ts";
import { currentLap } from "./laps.ts";
import { markActive } from "./line.ts";
import { RunLinks } from "./links.ts";
import { RunPages } from "./pages.ts";
import { type Findings, Walk } from "./walk.ts";

export type RunQueue = "verify" | "extract";

/** The verify queue does one step of a run, which is its first page, and leaves the rest to the extract queue. */
export function runJob(services: Services, site: string, turn: Turn, queue: RunQueue, delivery: Delivery): Job<Run> {
  const { table, queues } = services;
  const ref: RunRef = { site, run: turn.run };
  return {
    change: (edit) => changeRun(table, ref, (run) => run && edit(run)),
    takeUp(run) {
      if (run.pass !== turn.pass) return undefined;
      const startedAt = run.startedAt ?? services.now().toISOString();
      return { ...run, startedAt, state: run.state === "queued" ? "running" : run.state };
    },
    open: (lease) => new RunSteps(services, lease, queue, delivery),
    fail: async (lease, error) => (lease.state.result ? undefined : record(services, lease, failure(error))),
    async send({ progress }, number, delaySeconds) {
      if (delaySeconds === 0) await changeSite(table, site, (current) => markActive(current, services.now()));
      await queues.send(progress?.step ? "extract" : queue, [{ kind: "run", ...ref, turn: number }], { delaySeconds });
    },
  };
}

/** A run walks its lists, follows their links, writes their records, concludes, and then carries out the result. */
class RunSteps implements Steps {
  readonly #services: Services;
  readonly #lease: Lease<Run>;
  readonly #queue: RunQueue;
  readonly #delivery: Delivery;
  readonly #links: RunLinks;
  #pages: RunPages | undefined;
  #findings: Findings | undefined;

  constructor(services: Services, lease: Lease<Run>, queue: RunQueue, delivery: Delivery) {
    this.#services = services;
    this.#lease = lease;
    this.#queue = queue;
    this.#delivery = delivery;
    this.#links = new RunLinks(services, lease, delivery);
  }

  async next(): Promise<Next> {
    const next = this.#lease.state.result ? "more" : await this.#advance();
    const { result } = this.#lease.state;
    if (result && (await finish(this.#services, this.#lease, result))) return "done";
    return next === "more" && this.#queue === "verify" ? { waitMs: 0 } : next;
  }

  async close(): Promise<void> {
    await Promise.all([this.#pages?.close(), this.#links.close()]);
    await this.#lease.flush();
  }

  async #advance(): Promise<Next> {
    const [services, lease] = [this.#services, this.#lease];
    const site = await relearnIfAsked(services, await siteToRun(services, lease.state.site));
    const details = site.settings.follow && (await syncDetails(services, site));
    const links = linkBasis(site, details);
    this.#pages ??= await RunPages.open(services, site, lease, this.#delivery);
    const progress = await currentLap(services, site, lease, this.#pages.notes, links);
    const walk = new Walk(services, site, lease, this.#pages, progress);
    if (!progress.walked) {
      this.#findings = undefined;
      return walk.step();
    }
    let conclusion = progress.obstacle && obstructed(this.#pages.known(progress.obstacle.key));
    if (!conclusion) {
      this.#findings ??= walk.findings();
      if (links && progress.following?.stage !== "done" && !doubtOf(site, lease.state, this.#findings)?.withheld) {
        return this.#links.step(site, details, this.#findings.pages);
      }
      conclusion = await conclude(services, site, lease, this.#findings);
    }
    if (conclusion) await record(services, lease, conclusion);
    return "more";
  }
}

/** @throws TpgridError, which fails the run. */
async function siteToRun({ table }: Services, name: string): Promise<Site> {
  const site = await getSite(table, name);
  if (!site || site.removed) throw new TpgridError("site-removed", "The site was removed.");
  if (!isFetched(site.settings)) throw new TpgridError("no-url", "The site has no url any more.");
  return site;
}

function record({ now }: Services, lease: Lease<Run>, { records, ...result }: Conclusion): Promise<void> {
  return lease.update({
    records: records ?? lease.state.records,
    result: { ...result, finishedAt: now().toISOString() },
  });
}
