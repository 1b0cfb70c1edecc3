import type { ComponentChildren, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Crawl, Located } from "../../api/types.ts";
import { go, link } from "../address.ts";
import { get, sitePath } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { Outside } from "../ui/parts.tsx";
import { Empty, Loaded, Waiting } from "../ui/states.tsx";
import { size, webAddress } from "../ui/words.ts";

/** No scripts and no origin. A click may change the console's address, which is how the console follows a link. */
const SANDBOX = "allow-top-navigation-by-user-activation allow-downloads";

interface Props {
  crawl: Pick<Crawl, "site" | "id">;
  url: string;
  framing?: string;
  /** More buttons. */
  children?: ComponentChildren;
}

export const replayAt = ({ site, id }: Props["crawl"], url?: string): string =>
  link(["archive", site, id], { tab: "replay", url });

/** An address of a crawl, under an address bar. */
export function CrawlReplay({ crawl, url, framing, children }: Props): VNode {
  const path = `${sitePath(crawl.site)}/crawls/${encodeURIComponent(crawl.id)}`;
  const state = useLoad([path, url, framing], () =>
    get<Located>(`${path}/locate`, { url, framing, viewer: `/${replayAt(crawl)}` }),
  );
  const first = useRef(url).current;
  const {
    url: landed = url,
    replay,
    file,
  } = state.pending || state.error ? ({} as Partial<Located>) : (state.value ?? {});
  const visit = (event: SubmitEvent): void => {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget as HTMLFormElement).get("url")).trim();
    go(["archive", crawl.site, crawl.id], { tab: "replay", url: typed && webAddress(typed) });
  };
  return (
    <section class="card pane tall">
      <header>
        <form class="address-bar" onSubmit={visit}>
          <input key={landed} name="url" aria-label="Archived address" defaultValue={landed} spellcheck={false} />
        </form>
        <span class="actions">
          {children}
          {replay && !file && <InTab href={replay.replace(/viewer=[^&#]*/, "")} />}
        </span>
      </header>
      <Loaded state={state}>
        {(located) => {
          if (!located.replay)
            return (
              <NotArchived url={located.url}>{located.skipped && `It was skipped: ${located.skipped}`}</NotArchived>
            );
          if (!located.file) return <Frame src={located.replay} />;
          return (
            <Empty title="This is a file, not a page">
              {located.file.type}, {size(located.file.size)}. <a href={located.replay}>Download it</a>
              {/* A link that was just followed downloads at once, and a reload does not. */}
              {url !== first && (
                <iframe key={located.replay} hidden title="Download" sandbox="allow-downloads" src={located.replay} />
              )}
            </Empty>
          );
        }}
      </Loaded>
    </section>
  );
}

/** A page that was kept without its pictures and styles. */
export function LoneReplay({ src, url, children }: { src: string; url?: string; children: ComponentChildren }): VNode {
  return (
    <section class="card pane tall">
      <header>
        <span class="muted hint">{url ?? "Kept without its pictures and styles"}</span>
        <span class="actions">
          {children}
          <InTab href={src} />
        </span>
      </header>
      <Frame src={src} />
    </section>
  );
}

export function NotArchived({ url, children }: { url: string; children?: ComponentChildren }): VNode {
  return (
    <Empty title="Not archived">
      Nothing is kept of <Outside url={url} />. {children}
    </Empty>
  );
}

function Frame({ src }: { src: string }): VNode {
  const [loaded, setLoaded] = useState<string>();
  return (
    <div class="frame">
      <iframe key={src} title="Replay" sandbox={SANDBOX} src={src} onLoad={() => setLoaded(src)} />
      {loaded !== src && <Waiting />}
    </div>
  );
}

function InTab({ href }: { href: string }): VNode {
  return (
    <a class="button" href={href} target="_blank" rel="noreferrer">
      Open in a tab
    </a>
  );
}
