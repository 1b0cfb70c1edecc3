import type { ComponentChildren, VNode } from "preact";
import type { Listing, Loading } from "../api/hooks.ts";

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Failure({ error, retry }: { error?: Error; retry?: () => void }): VNode | null {
  if (!error) return null;
  return (
    <div class="notice bad" role="alert">
      <p>{error.message}</p>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Waiting(): VNode {
  return (
    <p class="waiting" role="status">
      Loading…
    </p>
  );
}

export function Loaded<T>({
  state,
  children,
}: {
  state: Loading<T>;
  children: (value: T) => ComponentChildren;
}): ComponentChildren {
  const { value, error, reload } = state;
  if (value === undefined) return error ? <Failure error={error} retry={reload} /> : <Waiting />;
  return (
    <>
      {children(value)}
      {error && (
        <div class="toast">
          <Failure error={new Error(`${error.message} What you see may be out of date.`)} retry={reload} />
        </div>
      )}
    </>
  );
}

interface ListProps<Item> {
  list: Listing<Item>;
  empty: VNode;
  children: (items: Item[]) => ComponentChildren;
}

export function Listed<Item>({ list, empty, children }: ListProps<Item>): VNode {
  return (
    <Loaded state={list}>
      {(items) => (
        <>
          {items.length > 0 ? children(items) : !list.more && empty}
          {list.more && (
            <button type="button" class="more" onClick={list.more}>
              Show more
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}
