import { useEffect, useRef, useState } from "preact/hooks";
import type { Query } from "../../client/query.ts";
import { ApiProblem, get } from "./client.ts";

export interface Loading<T> {
  value?: T;
  error?: Error;
  /** The value, if any, is from before the latest change of key. */
  pending: boolean;
  reload(): void;
}

const RETRY_MS = 3000;

/**
 * Loads again when `key` changes, and after as many milliseconds as `pollMs` gives for the value. A failure leaves the
 * last value in place, unless the thing is gone, and polling goes on.
 */
export function useLoad<T>(key: unknown[], load: () => Promise<T>, pollMs?: (value: T) => number | false): Loading<T> {
  const id = JSON.stringify(key);
  const [state, setState] = useState<{ id?: string; value?: T; error?: Error }>({});
  const [round, setRound] = useState(0);
  const reload = (): void => setRound((count) => count + 1);
  useEffect(() => {
    let isWanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    load().then(
      (value) => {
        if (!isWanted) return;
        setState({ id, value });
        const wait = pollMs?.(value);
        if (wait) timer = setTimeout(reload, wait);
      },
      (error: Error) => {
        if (!isWanted) return;
        const isGone = error instanceof ApiProblem && error.status === 404;
        setState(({ value }) => ({ id, error, value: isGone ? undefined : value }));
        if (pollMs && !isGone) timer = setTimeout(reload, RETRY_MS);
      },
    );
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [id, round]);
  const pending = state.id !== id;
  return { value: state.value, error: pending ? undefined : state.error, pending, reload };
}

export interface Listing<Item> extends Loading<Item[]> {
  /** Present while the list has further pages. */
  more?(): void;
  /** The first page's whole answer. */
  first?: Record<string, unknown>;
}

interface ListOptions<Item> {
  query?: Query;
  /** Starts afresh when this changes. */
  version?: unknown;
  pollMs?: (items: Item[]) => number | false;
}

type ListPage = Record<string, unknown> & { cursor?: string };

/** A list that the API pages by cursor, whose items are in the answer's `field`. */
export function useList<Item>(
  path: string,
  field: string,
  { query, version, pollMs }: ListOptions<Item> = {},
): Listing<Item> {
  const itemsOf = (page: ListPage): Item[] => page[field] as Item[];
  const [later, setLater] = useState<{ after?: ListPage; pages: ListPage[]; error?: Error }>({ pages: [] });
  const asked = useRef<ListPage | undefined>(undefined);
  // Polling would take away the further pages that someone has asked for.
  const poll = (page: ListPage): number | false => !asked.current && (pollMs?.(itemsOf(page)) ?? false);
  const first = useLoad([path, query, version], () => get<ListPage>(path, query), pollMs && poll);
  const pages = first.value ? [first.value, ...(later.after === first.value ? later.pages : [])] : [];
  const last = pages.at(-1);
  const more = (): void => {
    if (asked.current === last) return;
    asked.current = last;
    get<ListPage>(path, { ...query, cursor: last?.cursor }).then(
      (page) => setLater({ after: first.value, pages: [...pages.slice(1), page] }),
      (error: Error) => setLater({ ...later, error }),
    );
  };
  return {
    value: first.value && pages.flatMap(itemsOf),
    error: first.error ?? later.error,
    pending: first.pending,
    first: first.value,
    more: last?.cursor ? more : undefined,
    reload() {
      setLater({ pages: [] });
      first.reload();
    },
  };
}

export interface Action<Args extends unknown[]> {
  run(...args: Args): void;
  busy: boolean;
  error?: Error;
}

/** Something that a button or a form does, with its progress and its failure. */
export function useAction<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>): Action<Args> {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const run = (...args: Args): void => {
    setState({ busy: true });
    work(...args).then(
      () => setState({ busy: false }),
      (error: Error) => setState({ busy: false, error }),
    );
  };
  return { ...state, run };
}
