import { driftOf, type Site } from "../../store/sites.ts";
import { nextRunAfter } from "./schedules.ts";

export const HEALTH_STATES = ["new", "ok", "failing", "drifted", "stalled", "paused"] as const;
export type Health = (typeof HEALTH_STATES)[number];

export const HEALTH_LIMITS = {
  /** Failed runs in a row that ring the alarm. */
  failures: 3,
  /** How late, beyond its jitter, a scheduled run may be before its site counts as stalled. */
  lateMs: 3_600_000,
  /** How long a run or a deletion may show no life before it is sent another job. */
  silenceMs: 600_000,
} as const;

export function healthOf(site: Site, now: Date): Health {
  if (site.settings.paused) return "paused";
  if (driftOf(site)) return "drifted";
  if (isStalled(site, now)) return "stalled";
  if (site.runs.failures > 0) return "failing";
  return site.runs.last || site.layout.active.length > 0 ? "ok" : "new";
}

export function isStalled(site: Site, now: Date): boolean {
  const lastSign = [site.schedules?.since, site.runs.activeAt].filter(Boolean).sort().at(-1);
  const due = lastSign && nextRunAfter(site, new Date(lastSign));
  const graceMs = (site.settings.jitterMinutes ?? 0) * 60_000 + HEALTH_LIMITS.lateMs;
  return due ? due.getTime() + graceMs < now.getTime() : false;
}
