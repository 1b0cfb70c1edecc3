import type { VNode } from "preact";
import type { Crawl, Site } from "../../api/types.ts";
import { go, link } from "../address.ts";
import { call, sitePath } from "../api/client.ts";
import { useList } from "../api/hooks.ts";
import { Choice, Field, type Fields, Form } from "../ui/forms.tsx";
import { Badge, Heading, Rows, When } from "../ui/parts.tsx";
import { Empty, Listed } from "../ui/states.tsx";
import { hostOf, size, webAddress } from "../ui/words.ts";

export const isUnderWay = ({ state }: Crawl): boolean => state === "queued" || state === "running";

export function stateOf({ state, pause }: Crawl): string {
  if (!pause) return state;
  return Date.parse(pause.until) > Date.now() ? "waiting" : "retrying";
}

const SCOPES = { host: "The whole host", prefix: "Below this path" };

export function ArchiveView({ site }: { site?: string }): VNode {
  const list = useList<Site>("/v1/sites", "sites", { query: { limit: 200 } });
  const [startUrl] = [list.value?.find(({ name }) => name === site)?.url].flat();
  const start = async ({ url: typed = "", scope, maxPages }: Fields): Promise<void> => {
    const url = webAddress(typed);
    const name = site ?? (hostOf(url) || "site");
    const { id } = await call<Crawl>("POST", `${sitePath(name)}/crawls`, {
      url,
      scope,
      maxPages: maxPages ? Number(maxPages) : undefined,
    });
    go(["archive", name, id]);
  };
  return (
    <div class="page">
      <Heading
        title={site ? `Archive of ${site}` : "Archive"}
        about="Keep a whole site as topic maps, and browse it after it is gone"
        up={site ? { name: "Archive", href: "#/archive" } : undefined}
      >
        <a class="button" href={link(["snapshots"], { site })}>
          Snapshots
        </a>
      </Heading>
      <Form key={startUrl} inline action="Start a crawl" submit={start}>
        <Field label="Start page" name="url" value={startUrl} placeholder="https://example.com/" required />
        <Choice label="Scope" name="scope" options={SCOPES} />
        <Field label="Pages, at most" name="maxPages" type="number" value={200} />
      </Form>
      {site ? (
        <Crawls site={site} />
      ) : (
        <Listed list={list} empty={<Empty title="Nothing is archived yet">Start a crawl above.</Empty>}>
          {(sites) => (
            <Rows
              items={sites}
              columns={{
                Site: ({ name }) => <strong>{name}</strong>,
                Crawls: ({ name }) => <a href={link(["archive", name])}>Crawls</a>,
                Snapshots: ({ name }) => <a href={link(["snapshots"], { site: name })}>Snapshots</a>,
              }}
            />
          )}
        </Listed>
      )}
    </div>
  );
}

function Crawls({ site }: { site: string }): VNode {
  const list = useList<Crawl>(`${sitePath(site)}/crawls`, "crawls", {
    pollMs: (crawls) => crawls.some(isUnderWay) && 2000,
  });
  return (
    <Listed list={list} empty={<Empty title="No crawls yet">Start one above.</Empty>}>
      {(crawls) => (
        <Rows
          items={crawls}
          columns={{
            Crawl: ({ id, url }) => (
              <a class="name" href={link(["archive", site, id])}>
                {url}
              </a>
            ),
            Started: ({ createdAt }) => <When time={createdAt} />,
            State: (crawl) => <Badge state={stateOf(crawl)} />,
            Pages: ({ pages }) => pages,
            Size: ({ bytes }) => size(bytes),
          }}
        />
      )}
    </Listed>
  );
}
