// A page that is being worked on, and its edits. Both are kept in the browser, so that the page is fetched only once
// and nothing is lost on Back or a reload.
import { createStore, delMany, get, set, update } from "idb-keyval";
import type { Inspection, PageSource, Wrapper } from "../../api/types.ts";
import type { Query } from "../../client/query.ts";
import type { Follow } from "../columns/follow-dialog.tsx";

export interface Draft extends Pick<Inspection, "collections" | "notice" | "needsBrowser"> {
  id: string;
  name: string;
  /** A name for a site or a download. */
  shortName: string;
  page: PageSource["page"];
  /** The inert copy that is shown. */
  copy: string;
  warnings?: string[];
  rendering?: PageSource["rendering"];
  /** Where the page came from, unless it is a kept one. */
  file?: File;
  fetched?: { url: string; render?: boolean };
}

/** The table after one thing that the user did. */
export interface Step {
  id: string;
  /** As in "Renamed price". */
  done?: string;
  /** What the user said of the list and its columns. */
  choice: { collection?: number; within?: string; schema?: string | string[] };
  /** The list's rank among the draft's collections, if it is one of them. */
  rank?: number;
  wrapper?: Wrapper;
  /** The columns as they are shown. */
  order: string[];
  typed?: boolean;
  follow?: Follow;
  /** The columns whose files a site is to keep. */
  download?: string[];
}

export interface History {
  steps: Step[];
  /** The present step. Those after it were undone. */
  at: number;
}

export interface Recent {
  id: string;
  name: string;
  query: Query;
  openedAt: string;
}

const KEPT_DRAFTS = 8;
const store = createStore("tpgrid", "drafts");
/** A browser may refuse to store anything. The work then lasts as long as the tab. */
const inTab = new Map<string, unknown>();

async function read<T>(key: string): Promise<T | undefined> {
  return (inTab.get(key) as T | undefined) ?? get<T>(key, store).catch(() => undefined);
}

async function write(key: string, value: unknown): Promise<void> {
  inTab.set(key, value);
  await set(key, value, store).catch(() => undefined);
}

export const newId = (): string => Math.random().toString(36).slice(2, 10);

export async function loadDraft(id: string): Promise<{ draft: Draft; history: History } | undefined> {
  const [draft, history] = await Promise.all([read<Draft>(`draft ${id}`), read<History>(`history ${id}`)]);
  return draft && history && { draft, history };
}

export function saveHistory({ id }: Draft, history: History): Promise<void> {
  return write(`history ${id}`, history);
}

/** Stores a new draft, which `query` leads to, and forgets the oldest. */
export async function saveDraft(draft: Draft, history: History, query: Query): Promise<void> {
  const { id, name } = draft;
  await Promise.all([write(`draft ${id}`, draft), saveHistory(draft, history)]);
  let forgotten: string[] = [];
  const withDraft = (recent: Recent[] = []): Recent[] => {
    const all = [{ id, name, query, openedAt: new Date().toISOString() }, ...recent.filter((each) => each.id !== id)];
    forgotten = all.slice(KEPT_DRAFTS).flatMap((old) => [`draft ${old.id}`, `history ${old.id}`]);
    return all.slice(0, KEPT_DRAFTS);
  };
  await update("recent", withDraft, store)
    .then(() => delMany(forgotten, store))
    .catch(() => undefined);
  for (const key of forgotten) inTab.delete(key);
}

export async function recentDrafts(): Promise<Recent[]> {
  return (await read<Recent[]>("recent")) ?? [];
}
