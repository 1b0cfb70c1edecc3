import type { VNode } from "preact";
import { ActionButton } from "../ui/parts.tsx";
import type { Draft } from "./drafts.ts";
import { openUrl } from "./source.ts";

/** Fetches the page again with its scripts running, as a draft of its own. */
export function UseBrowser({ draft: { fetched, page }, primary }: { draft: Draft; primary?: boolean }): VNode | null {
  const url = fetched?.url ?? page.url;
  if (!url || fetched?.render) return null;
  return (
    <ActionButton primary={primary} work={() => openUrl(url, true)}>
      Load it in a browser
    </ActionButton>
  );
}

/** What the browser had to say of a page that it loaded. */
export function Rendering({ draft: { rendering } }: { draft: Draft }): VNode | null {
  const { cut, source } = rendering ?? {};
  if (!cut && !source) return null;
  return (
    <div class={cut ? "notice warn" : "notice"}>
      <p>
        {cut} {source && "All these records came from one JSON request, which can be read with no browser."}
      </p>
      {source && !source.request && <ActionButton work={() => openUrl(source.url)}>Read that instead</ActionButton>}
    </div>
  );
}
