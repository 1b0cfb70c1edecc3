// The recent uploads of a site that gave no records, for its status.
import { changeSite, type Site } from "../../store/sites.ts";
import { listSiteSnapshots, type Snapshot } from "../../store/snapshots.ts";
import type { Services } from "../ports.ts";

export interface UploadProblems {
  count: number;
  /** The latest of them, and its cause. */
  key: string;
  reason?: string;
}

const NEWS_MS = 7 * 86_400_000;
/** How many uploads are looked at. */
const LATEST = 50;

const firstDay = ({ now }: Services): string => new Date(now().getTime() - NEWS_MS).toISOString().slice(0, 10);
const keyOf = ({ origin }: Snapshot): string => (origin.kind === "upload" ? origin.key : "");

/** Marks the site, at most once a day, so that a list of sites need not ask each for its uploads. */
export async function noteUploadProblem({ table, now }: Services, name: string): Promise<void> {
  const day = now().toISOString().slice(0, 10);
  await changeSite(table, name, (site) => (site.uploadFailedOn === day ? undefined : { ...site, uploadFailedOn: day }));
}

export function mayHaveUploadProblems(services: Services, { uploadFailedOn = "" }: Site): boolean {
  return uploadFailedOn >= firstDay(services);
}

/** A later upload to the same key takes a failed one's place. */
export async function uploadProblemsOf(services: Services, { name }: Site): Promise<UploadProblems | undefined> {
  const range = { from: firstDay(services), limit: LATEST };
  const { items: problems } = await listSiteSnapshots(services.table, name, "problems", range);
  if (problems.length === 0) return undefined;
  const { items: recent } = await listSiteSnapshots(services.table, name, "all", range);
  const standing = problems.filter(
    (problem) => [...recent, ...problems].find((other) => keyOf(other) === keyOf(problem))?.id === problem.id,
  );
  const [latest] = standing;
  return latest && { count: standing.length, key: keyOf(latest), reason: latest.outcome?.reasons[0] };
}
