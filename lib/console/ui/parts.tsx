import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../api/hooks.ts";
import { isFetchable } from "../api/pages.ts";
import { Failure } from "./states.tsx";
import { ago } from "./words.ts";

const TONES: Record<string, string[]> = {
  good: [
    "ok",
    "done",
    "extracted",
    "unchanged",
    "current",
    "added",
    "positive",
    "recovery",
    "repair",
    "sure",
    "delivered",
  ],
  warn: [
    "drifted",
    "drift",
    "held",
    "proposed",
    "stalled",
    "changed",
    "blocked",
    "unsure",
    "ambiguous",
    "not found",
    "empty",
    "emptied",
    "noted",
    "dismissed",
    "waiting",
    "retrying",
  ],
  bad: ["failing", "failed", "removed", "negative", "lost", "broken"],
  busy: ["running", "queued", "pending"],
};

/** A state, coloured by what it means. */
export function Badge({ state }: { state: string }): VNode {
  const tone = Object.keys(TONES).find((name) => TONES[name]?.includes(state)) ?? "";
  return <span class={`badge ${tone}`}>{state}</span>;
}

export function When({ time }: { time: string | undefined }): VNode {
  if (!time) return <span class="muted">–</span>;
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {ago(time)}
    </time>
  );
}

interface HeadingProps {
  title: ComponentChildren;
  about?: ComponentChildren;
  up?: { name: string; href: string };
  children?: ComponentChildren;
}

export function Heading({ title, about, up, children }: HeadingProps): VNode {
  return (
    <header class="heading">
      <div>
        {up && (
          <a class="up" href={up.href}>
            ← {up.name}
          </a>
        )}
        <h1>{title}</h1>
        {about && <p class="muted">{about}</p>}
      </div>
      {children && <div class="actions">{children}</div>}
    </header>
  );
}

export function Tabs({
  names,
  current,
  href,
}: {
  names: string[];
  current: string;
  href: (name: string) => string;
}): VNode {
  return (
    <nav class="tabs" aria-label="Views">
      {names.map((name) => (
        <a key={name} href={href(name)} aria-current={name === current ? "page" : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}

export function Notices({ notices }: { notices: string[] }): VNode | null {
  if (notices.length === 0) return null;
  return (
    <ul class="notice reasons" aria-label="Notices">
      {notices.map((notice) => (
        <li key={notice}>{notice}</li>
      ))}
    </ul>
  );
}

export function Facts({ facts }: { facts: Record<string, ComponentChildren> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value ?? "–"}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A short list as a table; `columns` gives each heading its cell. On a phone, each row is a card. */
export function Rows<Item>({
  items,
  columns,
}: {
  items: Item[];
  columns: Record<string, (item: Item) => ComponentChildren>;
}): VNode {
  return (
    <div class="card scroll">
      <table class="rows">
        <thead>
          <tr>
            {Object.keys(columns).map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.map((item, at) => (
            <tr key={at}>
              {Object.entries(columns).map(([name, cell]) => (
                <td key={name} data-heading={name}>
                  {cell(item)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface ActionProps {
  work(): Promise<unknown>;
  primary?: boolean;
  disabled?: boolean;
  children: ComponentChildren;
}

/** A button that shows its own progress and failure. */
export function ActionButton({ work, primary, disabled, children }: ActionProps): VNode {
  const action = useAction(work);
  return (
    <>
      <button
        type="button"
        class={primary ? "primary" : ""}
        aria-busy={action.busy}
        disabled={disabled || action.busy}
        onClick={() => action.run()}
      >
        {children}
      </button>
      <Toast error={action.error} />
    </>
  );
}

/** A failure that has no form to stand in. */
export function Toast({ error }: { error?: Error }): VNode | null {
  const [seen, setSeen] = useState<Error>();
  if (!error || error === seen) return null;
  return (
    <div class="toast">
      <Failure error={error} />
      <button type="button" onClick={() => setSeen(error)}>
        Close
      </button>
    </div>
  );
}

/** A page's own address, as a link only where following it can do nothing but open a web page. */
export function Outside({ url }: { url: string }): VNode {
  if (!isFetchable(url)) return <span>{url}</span>;
  return (
    <a href={url} target="_blank" rel="noreferrer">
      {url}
    </a>
  );
}
