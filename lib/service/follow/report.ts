// What a run tells of its links.
import type { DetailState } from "../../crawl/join.ts";
import type { Following, LinkKind, LinkTally } from "../../store/links.ts";
import type { JoinedTable } from "./join.ts";

type Tallies = Pick<Following, LinkKind>;

const SUBJECTS: Record<LinkKind, string> = { details: "Detail pages", files: "Files" };
const STATES = {
  failed: "failed, to be tried again",
  gone: "gone",
  held: "held until a wrapper fits",
  pending: "left for the next run",
} as const;
const NAMED_HOSTS = 5;

/** The run's tallies, with those of one more page. */
export function withStates(tallies: Tallies, { states }: JoinedTable): Tallies {
  const add = (tally: LinkTally | undefined, found: DetailState[]): LinkTally | undefined => {
    const count = (state: keyof typeof STATES): number =>
      (tally?.[state] ?? 0) + found.filter((each) => each === state).length;
    const counts = { failed: count("failed"), gone: count("gone"), held: count("held"), pending: count("pending") };
    return tally && { ...tally, ...counts };
  };
  return { details: add(tallies.details, states.details), files: add(tallies.files, states.files) };
}

export function noticesOfLinks(state: Following): string[] {
  const troubles = (["details", "files"] as const).flatMap((kind) => {
    const counts = Object.entries(STATES).flatMap(([name, words]) => {
      const count = state[kind]?.[name as keyof typeof STATES];
      return count ? `${count} ${words}` : [];
    });
    return counts.length > 0 ? `${SUBJECTS[kind]}: ${counts.join("; ")}.` : [];
  });
  const hosts = state.abandoned.slice(0, NAMED_HOSTS).join(", ");
  const abandoned = hosts && `Nothing more was asked of ${hosts}, which kept failing or asked for a long pause.`;
  return [...new Set([...troubles, abandoned || [], ...state.notices].flat())];
}
