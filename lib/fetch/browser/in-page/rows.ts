import type { Tree } from "./tree.ts";

interface Row {
  /** Its texts and links. */
  parts: string[];
  /** The first of them that no other row had. A row that keeps it and its place was updated, not replaced. */
  label?: string;
  /** Its tag and its children's. */
  shape: string;
  top: number;
  left: number;
  html: string;
}

interface List {
  parent: Element | ShadowRoot;
  /** All that it has held, in order. */
  rows: Row[];
  byContent: Map<string, Row>;
  shown: Row[];
  /** How much text has come since the first look. */
  gain: number;
}

/**
 * Remembers the rows of whatever may be a list, since some lists drop their rows or fill them anew as they are
 * scrolled or paged. The one that gained the most is the page's list, and gets its lost rows back in the end.
 */
export function watchRows({ elementsIn, htmlOf }: Tree) {
  const [FEWEST_ROWS, MOST_PARTS, SAME_PLACE_PX, SHORT_TEXT] = [2, 300, 8, 40];
  const MAIN_SHARE = 0.3;
  const UNREAD = /^(?:script|style|noscript|template|svg|select)$/;
  const lists = new Map<string, List>();
  let mostText: number | undefined;

  const lengthOf = (parts: string[]): number => parts.reduce((sum, part) => sum + part.length, 0);

  /**
   * Gives a node's parts, having noted the lists in it.
   * @param path Names the node even after it has been built anew.
   */
  function read(parent: Element | ShadowRoot, path: string, scrolled: number): string[] {
    const isElement = parent instanceof Element;
    const offset = scrolled + (isElement ? parent.scrollTop : 0);
    const link = isElement && parent.localName === "a" && parent.getAttribute("href");
    const parts = [
      ...(link ? [link] : []),
      ...(isElement && parent.shadowRoot ? read(parent.shadowRoot, `${path}#`, offset) : []),
    ];
    const children: [Element, string[]][] = [];
    const namesakes = new Map<string, number>();
    for (const node of parent.childNodes) {
      const text = node instanceof Text && node.data.trim();
      if (text) parts.push(text);
      if (!(node instanceof Element) || UNREAD.test(node.localName)) continue;
      const name = `${node.localName}.${node.classList[0] ?? ""}`;
      namesakes.set(name, (namesakes.get(name) ?? 0) + 1);
      const inner = read(node, `${path}/${name}${namesakes.get(name)}`, offset);
      if (inner.length > 0 && inner.length <= MOST_PARTS) children.push([node, inner]);
      for (const part of inner) parts.push(part);
    }
    if (children.length >= FEWEST_ROWS || lists.has(path)) note(parent, path, children, offset);
    return parts;
  }

  function note(parent: List["parent"], path: string, children: [Element, string[]][], offset: number): void {
    const list = lists.get(path) ?? { parent, rows: [], byContent: new Map<string, Row>(), shown: [], gain: 0 };
    const placed = children.map(([element, parts]) => {
      const { top, left } = element.getBoundingClientRect();
      return { element, parts, top: top + offset, left };
    });
    const [repeats, counts] = [new Map<string, number>(), new Map<string, number>()];
    for (const part of placed.flatMap(({ parts }) => parts)) counts.set(part, (counts.get(part) ?? 0) + 1);
    const gains: number[] = [];
    const visible = placed.every(({ top }) => top === placed[0]?.top)
      ? placed
      : placed.toSorted((a, b) => a.top - b.top);
    const shown = visible.map(({ element, parts, top, left }) => {
      const content = parts.join("\n");
      repeats.set(content, (repeats.get(content) ?? 0) + 1);
      const key = `${repeats.get(content)} ${content}`;
      const known = list.byContent.get(key) ?? list.shown.find((old) => isUpdate(old, { parts, top, left }));
      const label = parts.find((part) => counts.get(part) === 1 && /\p{L}/u.test(part));
      const shape = [element, ...element.children].map(({ localName }) => localName).join();
      // Pictures come as a row comes into view, and further off nothing does.
      const html = known && Math.abs(top - offset) > 2 * innerHeight ? known.html : htmlOf(element);
      const row = Object.assign(known ?? {}, { parts, label, shape, top, left, html });
      if (!known) gains.push(content.length);
      if (!known) list.rows.push(row);
      list.byContent.set(key, row);
      return row;
    });
    // Around a list, one child has changed, however much there is in it.
    const gain = gains.length > 0 ? gains.reduce((sum, it) => sum + it) - Math.max(...gains) + gains.length : 0;
    lists.set(path, Object.assign(list, { parent, shown, gain: list.gain + (mostText === undefined ? 0 : gain) }));
  }

  function isUpdate(old: Row, { parts, top, left }: Pick<Row, "parts" | "top" | "left">): boolean {
    const isSamePlace = Math.abs(old.top - top) <= SAME_PLACE_PX && Math.abs(old.left - left) <= SAME_PLACE_PX;
    return isSamePlace && old.label !== undefined && parts[old.parts.indexOf(old.label)] === old.label;
  }

  const mainList = (): List | undefined =>
    [...lists.values()].reduce<List | undefined>(
      (best, list) => (list.gain > (best?.gain ?? 1) ? list : best),
      undefined,
    );

  /** Such as "Loading…", which stood among the rows for a while. */
  function isNotice(row: Row, { rows }: List): boolean {
    if (lengthOf(row.parts) > SHORT_TEXT) return false;
    const isAlike = (other: Row): boolean => other.shape === row.shape && String(other.parts) !== String(row.parts);
    return !rows.some(isAlike);
  }

  /**
   * The data that a page came with has only its first records, and would pass for all. The pager that it keeps out of
   * sight, for visitors without scripts, leads to records that are here by now.
   */
  function dropOutgrown(): void {
    for (const element of elementsIn(document)) {
      if (element.matches("script, link[rel~=next]")) element.remove();
      else if (element.matches("a, button") && !element.checkVisibility())
        element.setAttribute("aria-disabled", "true");
    }
  }

  return {
    /** Whether more has come since the last look. */
    look(): boolean {
      const gained = mainList()?.gain ?? 0;
      const text = lengthOf(read(document.body, "", document.documentElement.scrollTop));
      const hasGrown = text > (mostText ?? text) + SHORT_TEXT / 2 || (mainList()?.gain ?? 0) > gained + 1;
      mostText = Math.max(text, mostText ?? 0);
      return hasGrown;
    },
    /** The page with all its list's rows. It is of no use afterwards. */
    finish(): string {
      const list = mainList();
      const shown = new Set(list?.parent.isConnected ? list.shown : []);
      const rows = list?.rows.filter((row) => shown.has(row) || !isNotice(row, list)) ?? [];
      if (lengthOf(rows.flatMap(({ parts }) => parts)) > (mostText ?? 0) * MAIN_SHARE) dropOutgrown();
      const gap = document.createComment(String(Math.random()));
      if (list && rows.length > shown.size) list.parent.replaceChildren(gap);
      if (list && !gap.isConnected && gap.parentNode instanceof Element) document.body.append(gap.parentNode);
      const html = htmlOf(document.documentElement).replace(`<!--${gap.data}-->`, () =>
        rows.map((row) => row.html).join(""),
      );
      return `<!DOCTYPE html>${html}`;
    },
  };
}
