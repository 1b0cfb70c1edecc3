import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useSize } from "./use-size.ts";

/** Elements are given by their index in the page. */
interface Props {
  title: string;
  /** An inert copy from `/v1/inspect`. */
  html: string;
  records?: number[];
  /** Another collection, which a click would pick. */
  offered?: number[];
  /** The one that a click would make a column of. */
  target?: number[];
  focus?: number[];
  /** Whether to scroll `focus` into view. */
  follow?: boolean;
  /** Gets the element under the pointer, then its ancestors. */
  onPoint?(elements: number[]): void;
  /** `selected` is the text that was dragged over, if any. */
  onPick?(elements: number[], selected: string): void;
  onFile?(file: File): void;
}

const INDEX = "data-tpgrid";
/** Pages are laid out at least this wide and scaled down, so that they show their desktop layout. */
const LAYOUT_WIDTH = 900;
const SMALLEST_SCALE = 0.6;

const MARKS = `
:where(svg:not([width])) { max-width: 2em; max-height: 2em }
*::before, *::after { pointer-events: none !important }
* { user-select: text !important }
html, body { overflow: visible !important }
[data-tpgrid-record] { outline: 2px solid #12a08d !important; outline-offset: -1px; background-color: #12a08d12 !important }
[data-tpgrid-offered] { outline: 2px dashed #7a5af0 !important; outline-offset: -1px; cursor: pointer !important }
[data-tpgrid-target] { outline: 2px dashed #7a5af0 !important; cursor: cell !important }
[data-tpgrid-focus] { outline: 3px solid #f0a020 !important; outline-offset: 0; background-color: #ffd98088 !important }`;

type Elements = Map<number, Element>;

/**
 * A scraped page. The sandbox lets none of its scripts run, and two content policies, the console's and the copy's
 * own, let it load nothing. It shares our origin only so that we can mark its elements.
 */
export function PageFrame({ title, html, records, offered, target, focus, follow, ...handlers }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [elements, setElements] = useState<Elements>(new Map());
  const scale = Math.min(1, Math.max(SMALLEST_SCALE, (useSize(box)?.width ?? LAYOUT_WIDTH) / LAYOUT_WIDTH));
  const latest = useRef(handlers);
  latest.current = handlers;

  const onLoad = (event: Event): void => {
    const page = (event.currentTarget as HTMLIFrameElement).contentDocument;
    if (!page) return;
    page.head.append(Object.assign(page.createElement("style"), { textContent: MARKS }));
    page.addEventListener("click", (click) => {
      click.preventDefault();
      if (click.detail < 2) latest.current.onPick?.(indexesOn(click), String(page.getSelection() ?? "").trim());
    });
    // Left to itself, the frame would open the file.
    page.addEventListener("dragover", (drag) => drag.preventDefault());
    page.addEventListener("drop", (drop) => {
      drop.preventDefault();
      const file = drop.dataTransfer?.files[0];
      if (file) latest.current.onFile?.(file);
    });
    unpin(page);
    // A drag over a link is to select a part of its text.
    for (const link of page.links) link.draggable = false;
    page.addEventListener("pointerover", (over) => latest.current.onPoint?.(indexesOn(over)));
    page.documentElement.addEventListener("pointerleave", () => latest.current.onPoint?.([]));
    setElements(new Map([...page.querySelectorAll(`[${INDEX}]`)].map((element) => [indexOf(element), element])));
  };

  useMark(elements, "record", records);
  useMark(elements, "offered", offered);
  useMark(elements, "target", target);
  useMark(elements, "focus", focus);
  useEffect(() => reveal(elements.get(records?.[0] ?? -1)), [elements, records]);
  useEffect(() => reveal(follow ? elements.get(focus?.[0] ?? -1) : undefined), [elements, focus, follow]);

  const size = `${100 / scale}%`;
  return (
    <div class="frame" ref={box}>
      <iframe
        title={title}
        sandbox="allow-same-origin"
        srcdoc={html}
        tabIndex={-1}
        onLoad={onLoad}
        style={{ width: size, height: size, transform: `scale(${scale})` }}
      />
    </div>
  );
}

/** With no scripts, a banner or a dialog that lies over the page could never be closed. */
function unpin(page: Document): void {
  const pinned = [...page.body.querySelectorAll<HTMLElement>("div, section, aside, header, dialog")].filter(
    (element) => getComputedStyle(element).position === "fixed",
  );
  for (const { style } of pinned) style.setProperty("position", "static", "important");
}

function useMark(elements: Elements, mark: string, indexes: number[] | undefined): void {
  useEffect(() => {
    const marked = (indexes ?? []).flatMap((index) => elements.get(index) ?? []);
    for (const element of marked) element.setAttribute(`${INDEX}-${mark}`, "");
    return () => {
      for (const element of marked) element.removeAttribute(`${INDEX}-${mark}`);
    };
  }, [elements, mark, indexes]);
}

const indexOf = (element: Element): number => Number(element.getAttribute(INDEX) ?? -1);

function indexesOn(event: Event): number[] {
  return (event.composedPath() as Element[]).filter((target) => target.nodeType === Node.ELEMENT_NODE).map(indexOf);
}

/** Unlike `scrollIntoView`, this leaves the console's own page where it is. */
function reveal(element: Element | undefined): void {
  const view = element?.ownerDocument.defaultView;
  if (!element || !view) return;
  const { top, bottom, left, right } = element.getBoundingClientRect();
  const isHidden = top < 0 || Math.min(bottom, top + view.innerHeight / 2) > view.innerHeight;
  const isAside = right < 0 || left > view.innerWidth;
  view.scrollBy({ top: isHidden ? top - view.innerHeight / 4 : 0, left: isAside ? left - 40 : 0, behavior: "instant" });
}
