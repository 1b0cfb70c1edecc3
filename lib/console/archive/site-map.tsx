import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { GraphPage } from "../../api/types.ts";
import { link } from "../address.ts";
import { useList } from "../api/hooks.ts";
import { Badge } from "../ui/parts.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { useSize } from "../ui/use-size.ts";
import { counted } from "../ui/words.ts";
import { namer, placeLabels } from "./labels.ts";
import { type Placed, radialLayout } from "./radial-layout.ts";

const MOST_PAGES = 2000;
/** Around the outermost ring, for its labels. */
const MARGIN = { x: 30, y: 34 };

interface Props {
  path: string;
  version: unknown;
  replayAt(url: string): string;
}

/** The site's topic map: its pages, and the links between them. */
export function SiteMap({ path, version, replayAt }: Props): VNode {
  const list = useList<GraphPage>(path, "pages", { query: { limit: 1000 }, version });
  const count = list.value?.length ?? 0;
  const pages = useMemo(() => radialLayout(list.value ?? []), [list.first, count]);
  const nameOf = useMemo(() => namer(list.value ?? []), [pages]);
  const [key, select] = useState<string>();
  useEffect(() => {
    if (count < MOST_PAGES) list.more?.();
  });
  const selected = pages.get(key ?? list.value?.[0]?.key ?? "");
  const targets = [...new Set(selected?.links)].flatMap((each) => pages.get(each) ?? []);
  return (
    <Loaded state={list}>
      {() =>
        selected ? (
          <div class="site-map">
            <Graph
              pages={[...pages.values()]}
              selected={selected}
              targets={targets}
              nameOf={nameOf}
              select={select}
              isPartial={Boolean(list.more)}
            />
            <aside class="card padded evidence">
              <h2>
                {nameOf(selected)} {selected.category && <Badge state={selected.category} />}
              </h2>
              <small>{selected.url}</small>
              <p class="actions">
                <a class="button" href={replayAt(selected.url)}>
                  Replay
                </a>
                <a class="button" href={link(["snapshots"], { url: selected.url })}>
                  History
                </a>
              </p>
              <Neighbours title="Links to" pages={targets} nameOf={nameOf} select={select} />
              <Neighbours title="Linked from" pages={selected.linkedFrom} nameOf={nameOf} select={select} />
            </aside>
          </div>
        ) : (
          <Empty title="No page has been captured yet" />
        )
      }
    </Loaded>
  );
}

interface GraphProps {
  pages: Placed[];
  selected: Placed;
  targets: Placed[];
  isPartial: boolean;
  nameOf(page: Placed): string;
  select(key: string): void;
}

function Graph({ pages, selected, targets, isPartial, nameOf, select }: GraphProps): VNode {
  const [zoom, setZoom] = useState(1);
  // Zoomed in, the selected page is the centre.
  const centre = zoom === 1 ? { x: 0, y: 0 } : selected;
  // It is drawn at its real size, so that its labels do not shrink with it.
  const box = useRef<HTMLDivElement>(null);
  const { width = 800, height = 600 } = useSize(box) ?? {};
  const at = ({ x, y }: Placed) => ({
    x: (x - centre.x) * (width / 2 - MARGIN.x) * zoom,
    y: (y - centre.y) * (height / 2 - MARGIN.y) * zoom,
  });
  const lines = (pairs: [Placed, Placed][]): string =>
    pairs.map(([a, b]) => `M${at(a).x} ${at(a).y}L${at(b).x} ${at(b).y}`).join("");
  const byWeight = [...new Set([selected, ...pages.toSorted((a, b) => b.linkedFrom.length - a.linkedFrom.length)])];
  const labels = placeLabels(
    byWeight.filter((page) => page === selected || !page.redirect).map((page) => ({ ...at(page), text: nameOf(page) })),
    width,
    height,
  );
  return (
    <section class="card pane tall">
      <header>
        <span class="muted hint">
          {isPartial && `The first ${pages.length} addresses. `}Pages, frames and redirects, by distance from the start
        </span>
        <label class="slider">
          <span class="muted">Zoom</span>
          <input
            type="range"
            min={1}
            max={8}
            step={0.5}
            value={zoom}
            onInput={(event) => setZoom(Number(event.currentTarget.value))}
          />
        </label>
      </header>
      <div class="graph" ref={box}>
        <svg
          viewBox={`${-width / 2} ${-height / 2} ${width} ${height}`}
          role="img"
          aria-label="The site's pages and links"
        >
          <path d={lines(pages.flatMap((page): [Placed, Placed][] => (page.parent ? [[page.parent, page]] : [])))} />
          <path class="chosen" d={lines(targets.map((target) => [selected, target]))} />
          {pages.map((page) => (
            <g
              key={page.key}
              transform={`translate(${at(page).x} ${at(page).y})`}
              onPointerDown={() => select(page.key)}
            >
              <title>{nameOf(page)}</title>
              <circle
                r={Math.min(12, 4 + Math.sqrt(page.linkedFrom.length))}
                class={page === selected ? "marked" : page.redirect ? "" : "inside"}
              />
            </g>
          ))}
          {labels.map(({ text, x, y }) => (
            <text key={`${x} ${y}`} x={x} y={y}>
              {text}
            </text>
          ))}
        </svg>
      </div>
    </section>
  );
}

function Neighbours({
  title,
  pages,
  nameOf,
  select,
}: { title: string } & Pick<GraphProps, "pages" | "nameOf" | "select">): VNode {
  return (
    <>
      <h3>
        {title} {counted(pages.length, "page")}
      </h3>
      {pages.map((page) => (
        <button key={page.key} type="button" class="link clip" onClick={() => select(page.key)}>
          {nameOf(page)}
        </button>
      ))}
    </>
  );
}
