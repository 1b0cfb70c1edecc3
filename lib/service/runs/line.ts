// Every way in which a site's line of runs changes. Each is pure and idempotent, as `changeSite` needs.
import { CLOCK_SKEW_MS } from "../../fetch/index.ts";
import type { Announcement } from "../../store/announcements.ts";
import { stableId } from "../../store/keys.ts";
import type { HeldRun, Run, RunResult, SiteRuns, Turn } from "../../store/runs.ts";
import type { Site } from "../../store/sites.ts";
import { changesNews, totalOf } from "../changes/compare.ts";
import { usesOldWrapper } from "./laps.ts";

/** Beyond this the oldest held runs are given up; their pages stay. */
const MAX_HELD_RUNS = 200;
const RECENT_COUNTS = 20;

export interface RunWish extends Pick<Turn, "trigger" | "dueAt"> {
  at: Date;
  /** Tells this wish's run from any other. */
  nonce: string;
}

const withRuns = (site: Site, changes: Partial<SiteRuns>): Site => ({ ...site, runs: { ...site.runs, ...changes } });

/** Adds a run, unless one is waiting to start: that one will fetch everything anyway. */
export function join(before: Site, { trigger, dueAt, at, nonce }: RunWish): Site | undefined {
  const site = releaseHeld(before) ?? before;
  const { line, requestedAt } = site.runs;
  if (dueAt !== undefined && isActedOn(dueAt, site.runs, at)) return undefined;
  const noted = withRuns(site, { dueAt: dueAt ?? site.runs.dueAt });
  if (line.some(({ run, pass }, place) => run.endsWith(nonce) || (place > 0 && pass === 0))) return noted;
  // Ids sort in the order of the line, even where two clocks disagree.
  const createdAt = new Date(Math.max(at.getTime(), requestedAt ? Date.parse(requestedAt) + 1 : 0)).toISOString();
  const turn: Turn = { run: `${createdAt.replace(/[-:.]/g, "")}-${nonce}`, pass: 0, trigger, createdAt, dueAt };
  return withRuns(noted, { line: [...line, turn], requestedAt: createdAt });
}

/** A later due time that lies in the future came from a wrong clock, and must not stop the schedule until then. */
function isActedOn(dueAt: string, { dueAt: latest = "" }: SiteRuns, now: Date): boolean {
  return dueAt === latest || (dueAt < latest && Date.parse(latest) <= now.getTime() + CLOCK_SKEW_MS);
}

/** Once another wrapper is current, the runs that drift held back go again, oldest first and ahead of new ones. */
export function releaseHeld(site: Site): Site | undefined {
  const [current] = site.layout.active;
  const { line, held } = site.runs;
  const freed = held.filter(({ wrapper }) => current !== undefined && wrapper !== current);
  if (freed.length === 0 || site.removed) return undefined;
  const turns = freed.map(({ run, pass, trigger, createdAt }): Turn => ({ run, pass: pass + 1, trigger, createdAt }));
  const waiting = [...turns, ...line.slice(1)].sort((a, b) => (a.run < b.run ? -1 : 1));
  return withRuns(site, { line: [...line.slice(0, 1), ...waiting], held: held.filter((run) => !freed.includes(run)) });
}

/** The one write that makes a run count: its records, its changes' announcement and the site's health all at once. */
export function settle(site: Site, run: Run, result: RunResult): Site | undefined {
  const [turn, ...waiting] = site.runs.line;
  if (!turn || !awaitsSettling(site, run) || (result.published && usesOldWrapper(site, run.progress))) return undefined;
  const recovered = { ...site, outbox: [...site.outbox, ...recoveryNews(site, run, result)] };
  const settled = withRuns(recovered, {
    ...(run.id >= (site.runs.last?.id ?? "") && latest(site.runs, run, result)),
    line: [{ ...turn, settled: true }, ...waiting],
    held: stillHeld(site, turn, result),
    activeAt: result.finishedAt,
  });
  if (result.published) return publish(settled, run, result);
  return { ...settled, outbox: [...settled.outbox, ...failureNews(settled, run, result)] };
}

export function awaitsSettling({ runs: { line } }: Site, run: Run): boolean {
  const [turn] = line;
  return turn !== undefined && isTurnOf(turn, run) && !turn.settled;
}

export function leave(site: Site, run: Run): Site | undefined {
  const [turn, ...line] = site.runs.line;
  if (!turn || !isTurnOf(turn, run)) return undefined;
  const freed = releaseHeld(site) ?? withRuns(site, { line: [turn, ...line] });
  return withRuns(freed, { line: freed.runs.line.slice(1) });
}

export function markActive(site: Site, at: Date): Site {
  return withRuns(site, { activeAt: at.toISOString() });
}

const isTurnOf = (turn: Turn, run: Run): boolean => turn.run === run.id && turn.pass === run.pass;

function latest({ failures }: SiteRuns, { id, records, progress }: Run, result: RunResult): Partial<SiteRuns> {
  const {
    state,
    finishedAt,
    verdict,
    error,
    changes,
    complete,
    published,
    cut,
    repaired,
    notices,
    emptied = [],
  } = result;
  const last = { id, state, finishedAt, verdict, error, changes, records, complete, published, cut, repaired, notices };
  const { details, files } = progress?.following ?? {};
  return {
    last: { ...last, details, files, source: result.source },
    emptied,
    failures: state === "done" ? 0 : failures + 1,
  };
}

function stillHeld({ runs, layout }: Site, turn: Turn, { heldUnder, published }: RunResult): HeldRun[] {
  if (heldUnder !== undefined) return [...runs.held, { ...turn, wrapper: heldUnder }].slice(-MAX_HELD_RUNS);
  // The site went back to a layout that the wrapper fits, so no repair will come for the runs in between.
  return published ? runs.held.filter(({ run, wrapper }) => run > turn.run || wrapper !== layout.active[0]) : runs.held;
}

function publish(site: Site, run: Run, result: RunResult): Site {
  const { columns = [], joined, key, repeats } = result;
  const former = site.published;
  return {
    ...withRuns(site, { counts: [...site.runs.counts, run.records].slice(-RECENT_COUNTS), basis: run.progress?.basis }),
    published:
      former && repeats
        ? { ...former, repeat: { run: run.id, fetchedAt: repeats.fetchedAt } }
        : { run: run.id, columns, joined, records: run.records, key, previous: former?.run },
    outbox: [...site.outbox, ...news(run, result)],
  };
}

function news({ id: run, site, records }: Run, { changes, finishedAt: at, replaces, key }: RunResult): Announcement[] {
  if (!changes || totalOf(changes) === 0) return [];
  return [changesNews(site, { run, since: replaces?.repeat ?? replaces?.run, at, key, ...changes }, records)];
}

/** A held run's drift has been announced already. */
function failureNews({ removed, runs }: Site, { id: run, site, pass }: Run, result: RunResult): Announcement[] {
  const { error, verdict, heldUnder, finishedAt: at } = result;
  if (!error || heldUnder !== undefined || removed) return [];
  const summary = `A run of ${site} failed. ${error.message}`;
  const detail = { run, ...error, verdict, failures: runs.failures };
  return [{ id: stableId(site, run, pass, "failed"), type: "failed", site, at, summary, detail }];
}

/** The end of a drift has an announcement of its own. */
function recoveryNews({ runs }: Site, { id: run, site }: Run, { state, finishedAt: at }: RunResult): Announcement[] {
  const { failures, last } = runs;
  if (state !== "done" || last?.state !== "failed" || last.error?.code === "drifted" || run <= last.id) return [];
  const summary = `${site} recovered: it ran again after ${failures} failed ${failures === 1 ? "run" : "runs"}.`;
  return [{ id: stableId(site, run, "recovery"), type: "recovery", site, at, summary, detail: { run, failures } }];
}
