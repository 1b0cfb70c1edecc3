// What a site's health alone does not say.
import type { VNode } from "preact";
import type { Site } from "../../api/types.ts";
import { link } from "../address.ts";
import { Badge } from "../ui/parts.tsx";
import { counted } from "../ui/words.ts";

interface Concern {
  label: string;
  tone: "warn" | "bad" | "good" | "busy";
  /** The tab that says more. */
  tab: string;
}

function concernsOf({ status }: Site): Concern[] {
  const { health, details, lastRun, heldRuns, uploadProblems, updating } = status;
  const drift = status.drift ?? details?.drift;
  const repaired = status.repaired ?? details?.repaired;
  const missing = [status, details].flatMap((layout) => layout?.missing ?? []);
  const lost = [status, details].flatMap((layout) => layout?.repaired?.lost ?? []).length;
  const failedLinks = (lastRun?.details?.failed ?? 0) + (lastRun?.files?.failed ?? 0);
  const concerns: [unknown, Concern][] = [
    [drift && health !== "drifted", { label: "drifted", tone: "warn", tab: "drift" }],
    [lastRun?.error && health !== "failing" && !drift, { label: "last run failed", tone: "bad", tab: "runs" }],
    [heldRuns && !drift, { label: `${counted(heldRuns, "run")} held back`, tone: "warn", tab: "runs" }],
    [lost, { label: `${counted(lost, "column")} lost`, tone: "bad", tab: "columns" }],
    [
      missing.length - lost,
      { label: `${counted(missing.length - lost, "column")} not found`, tone: "warn", tab: "columns" },
    ],
    [failedLinks, { label: `${counted(failedLinks, "link")} failed`, tone: "warn", tab: "runs" }],
    [lastRun?.cut, { label: "list cut short", tone: "warn", tab: "runs" }],
    [
      uploadProblems,
      { label: `${counted(uploadProblems?.count ?? 0, "upload")} gave no records`, tone: "bad", tab: "uploads" },
    ],
    [repaired, { label: "repaired", tone: "good", tab: "wrappers" }],
    [updating, { label: "updating", tone: "busy", tab: "records" }],
  ];
  return concerns.flatMap(([holds, concern]) => (holds ? concern : []));
}

const isTrouble = ({ tone }: Concern): boolean => tone === "warn" || tone === "bad";

export function needsAttention(site: Site): boolean {
  return ["drifted", "failing", "stalled"].includes(site.status.health) || concernsOf(site).some(isTrouble);
}

/** A site's health and its concerns. "ok" never stands beside trouble. */
export function Health({ site }: { site: Site }): VNode {
  const concerns = concernsOf(site);
  const { health } = site.status;
  return (
    <span class="health">
      {!(health === "ok" && concerns.some(isTrouble)) && <Badge state={health} />}
      {concerns.map(({ label, tone, tab }) => (
        <a key={label} class={`badge ${tone}`} href={link(["sites", site.name, tab])}>
          {label}
        </a>
      ))}
    </span>
  );
}
