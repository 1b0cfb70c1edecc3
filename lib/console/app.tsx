import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Address, link, useAddress } from "./address.ts";
import { ArchiveView } from "./archive/archive-view.tsx";
import { CrawlView } from "./archive/crawl-view.tsx";
import { SnapshotsView } from "./archive/snapshots-view.tsx";
import { DatasetsView, DatasetView } from "./datasets/datasets-view.tsx";
import { DriftView } from "./drift/drift-view.tsx";
import { ExtractView } from "./extract/extract-view.tsx";
import { PagesView } from "./pages/pages-view.tsx";
import { ReaderView } from "./pages/reader-view.tsx";
import { SiteView } from "./sites/site-view.tsx";
import { SitesView } from "./sites/sites-view.tsx";
import { Empty } from "./ui/states.tsx";

const SECTIONS = [
  { name: "Extract", path: [] },
  { name: "Sites", path: ["sites"] },
  { name: "Datasets", path: ["datasets"] },
  { name: "Pages", path: ["pages"] },
  { name: "Archive", path: ["archive"] },
];

export function App(): VNode {
  const address = useAddress();
  const [section, subject] = address.path;
  const current = SECTIONS.find(({ path }) => path[0] === (section === "snapshots" ? "archive" : section));
  useEffect(() => {
    document.title = [section === "sites" && subject, current?.name, "tpgrid"].filter(Boolean).join(" · ");
  }, [section, subject, current]);
  return (
    <>
      <header class="top">
        <a class="brand" href="#/">
          <img src="/console/icon.svg" alt="" width={24} height={24} />
          <span>tpgrid</span>
        </a>
        <nav aria-label="Sections">
          {SECTIONS.map((each) => (
            <a key={each.name} href={link(each.path)} aria-current={each === current ? "page" : undefined}>
              {each.name}
            </a>
          ))}
        </nav>
        <ThemeSwitch />
      </header>
      <main key={`${section}/${subject}`}>{viewAt(address)}</main>
    </>
  );
}

function viewAt({ path: [section, subject, part], query }: Address): VNode {
  if (!section) return <ExtractView query={query} />;
  if (section === "sites" && !subject) return <SitesView />;
  if (section === "sites" && subject && part === "drift")
    return <DriftView key={JSON.stringify(query)} name={subject} version={query.version} of={query.of} />;
  if (section === "sites" && subject) return <SiteView name={subject} tab={part} />;
  if (section === "datasets") return subject ? <DatasetView name={subject} tab={part} /> : <DatasetsView />;
  if (section === "pages") return subject ? <ReaderView id={subject} /> : <PagesView query={query} />;
  if (section === "archive")
    return subject && part ? (
      <CrawlView key={part} site={subject} id={part} query={query} />
    ) : (
      <ArchiveView site={subject} />
    );
  if (section === "snapshots") return <SnapshotsView query={query} />;
  return (
    <Empty title="There is nothing at this address">
      <a href="#/">Start with a page</a>
    </Empty>
  );
}

function ThemeSwitch(): VNode {
  const [chosen, setChosen] = useState(() => localStorage.getItem("theme"));
  useEffect(() => {
    if (!chosen) return;
    document.documentElement.dataset.theme = chosen;
    localStorage.setItem("theme", chosen);
  }, [chosen]);
  const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const other = isDark ? "light" : "dark";
  return (
    <button type="button" class="quiet theme" aria-label={`Use the ${other} theme`} onClick={() => setChosen(other)}>
      <svg viewBox="0 0 16 16" width={16} height={16} aria-hidden="true">
        <circle cx={8} cy={8} r={6.5} fill="none" stroke="currentColor" stroke-width={1.4} />
        <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
      </svg>
    </button>
  );
}
