import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { AnalysedPage, Site } from "../../api/types.ts";
import { type Address, go, link } from "../address.ts";
import { useList } from "../api/hooks.ts";
import { Choice, Field, Form } from "../ui/forms.tsx";
import { Badge, Heading, Rows } from "../ui/parts.tsx";
import { Empty, Listed } from "../ui/states.tsx";

const CATEGORY_OPTIONS: Record<AnalysedPage["category"] | "", string> = {
  "": "Any",
  news: "news",
  blog: "blog",
  forum: "forum",
  product: "product",
  listing: "listing",
  documentation: "documentation",
  other: "other",
};

const LAST_SEARCH = "last search";

export const lastSearch = (): string => sessionStorage.getItem(LAST_SEARCH) ?? link(["pages"]);

export function PagesView({ query }: { query: Address["query"] }): VNode {
  const { q, category, site, from, to } = query;
  const search = { q, category, site, from, to };
  const list = useList<AnalysedPage>("/v1/pages", "pages", { query: search });
  const sites = useList<Site>("/v1/sites", "sites", { query: { limit: 200 } });
  useEffect(() => {
    sessionStorage.setItem(LAST_SEARCH, link(["pages"], search));
    // A search of many pages may have to be asked again before it finds any.
    if (!list.pending && list.value?.length === 0) list.more?.();
  });
  const empty = Object.values(search).some(Boolean) ? (
    <Empty title="No page matches">Try fewer words, or a wider range of dates.</Empty>
  ) : (
    <Empty title="No pages yet">Every page that is uploaded, fetched or crawled is analysed and appears here.</Empty>
  );
  return (
    <div class="page">
      <Heading title="Pages" about="Newest publication first" />
      <Form key={JSON.stringify(search)} inline action="Search" submit={async (fields) => go(["pages"], fields)}>
        <Field label="Words in the title" name="q" type="search" value={q} />
        <Choice label="Category" name="category" value={category} options={CATEGORY_OPTIONS} />
        <Field label="Site" name="site" value={site} suggestions={sites.value?.map(({ name }) => name)} />
        <Field label="From" name="from" type="date" value={from} />
        <Field label="To" name="to" type="date" value={to} />
      </Form>
      <Listed list={list} empty={empty}>
        {(pages) => (
          <Rows
            items={pages}
            columns={{
              Title: ({ id, title, url }) => (
                <>
                  <a class="name" href={link(["pages", id])}>
                    {title ?? "Untitled"}
                  </a>
                  <small class="clip address">{url}</small>
                </>
              ),
              Category: (page) => <Badge state={page.category} />,
              Published: ({ published }) => (
                <span class="nowrap">
                  {published?.date ?? "–"} {published?.ambiguous && <Badge state="ambiguous" />}
                </span>
              ),
              Site: (page) => <a href={link(["sites", page.site])}>{page.site}</a>,
            }}
          />
        )}
      </Listed>
    </div>
  );
}
