// What a page calls a field, in every place where pages do.

import { tokensOf } from "../dom/class-tokens.ts";
import { findIn, linkOf, shownText, textIn } from "../dom/content.ts";
import { attribute, contains } from "../dom/query.ts";
import type { Element, Node } from "../dom/tree.ts";
import { flatten, tally } from "../model/statistics.ts";
import type { Cell } from "../schema/types.ts";

export const PLACES = ["label", "caption", "property", "class", "box", "around", "hint", "folder", "data"] as const;

/**
 * - `label`: the header over it, the label beside it, or its key in data.
 * - `caption`: other fixed words next to it.
 * - `property`: its microdata `itemprop`.
 * - `class`, `box`, `around`: the class tokens of its element, of what holds it alone, and of what it shares with others.
 * - `hint`: tooltips and icons.
 * - `folder`: the folders and parameters of its link.
 * - `data`: the keys under which JSON-LD, embedded state or an attribute repeats its values.
 */
export type Mentions = Record<(typeof PLACES)[number], string[]>;

/** One cell, and where it stands. */
export interface Setting {
  cell: Cell;
  /** From the cell's element up to, but without, the record's own. */
  path: Element[];
  /** The elements of the record's other texts and pictures. */
  others: Element[];
}

const NAMING_ATTRIBUTE = /^(?:data-(?:label|title|th|icon|tooltip|original-title)|aria-label|title|alt)$/;
const HOOK_ATTRIBUTE = /^(?:id|name|data-(?:at|automation|test-id|e2e|hook|role|type|name|aut-id|auto|marker))$/;
/** A class that sets a style says nothing of the value in any of its words: "text-brand". */
const STYLING =
  /^\.(?:\w{1,3}-)?(?:font|text|bg|border|fill|color|btn|flex|grid|leading|position|has|is|no|with)-|^\.(?:badge|button|link|icon)-+brand$|(?:hid(?:e|den)|show|visible)-?[Pp]hone$/;
const LONGEST_CAPTION = 32;
const MOST_IN_BOX = 16;
const MOST_AROUND = 2;
const MOST_REPEATS = 6;
const KEY_REACH = 160;
const QUOTE = String.raw`(?:\\?["']|&quot;)`;
const KEY = new RegExp(String.raw`([\w-]{2,40})${QUOTE}? ?[:=] ?\[?${QUOTE}$`);
const OUTER_KEY = new RegExp(String.raw`(\w{2,40})${QUOTE}? ?: ?\[?\{[^{}]*$`);
const CLOSING = new RegExp(`^${QUOTE}`);

/** What most of some cells' markup says. */
export function mentionsInMarkup(settings: readonly Setting[]): Omit<Mentions, "label" | "data"> {
  const each = settings.map(readSetting);
  const usual = (place: keyof (typeof each)[number]): string[] => agreed(each.map((one) => one[place]));
  return {
    caption: usual("caption"),
    property: usual("property"),
    class: usual("class"),
    box: usual("box"),
    around: usual("around"),
    hint: usual("hint"),
    folder: usual("folder"),
  };
}

function agreed(lists: readonly string[][]): string[] {
  const counts = tally(flatten(lists.map((list) => [...new Set(list)])));
  return [...counts.keys()].filter((text) => (counts.get(text) ?? 0) > lists.length / 2);
}

function readSetting({ cell, path, others }: Setting): Omit<Mentions, "label" | "data"> {
  const isShared = (node: Node): boolean => node.kind === "element" && others.some((other) => contains(node, other));
  const [value = "", more] = [cell.value].flat();
  const isWide = (step: Element): boolean =>
    step !== cell.element &&
    (sizeOf(step) > MOST_IN_BOX || (!more && textIn(step).length > value.length + LONGEST_CAPTION));
  const sharedFrom = path.findIndex((step) => isShared(step) || isWide(step));
  const own = sharedFrom < 0 ? path : path.slice(0, sharedFrom);
  const box = own.length > 0 ? own.slice(-1) : (cell.nodes ?? []);
  const siblings = box[0]?.parent?.children ?? [];
  const before = siblings
    .slice(0, siblings.indexOf(box[0] as Node))
    .findLast((node) => node.kind === "element" || (node.kind === "text" && node.text.trim()));
  const lead =
    before &&
    !isShared(before) &&
    sizeOf(before) < MOST_IN_BOX / 2 &&
    shownText([before]).length <= LONGEST_CAPTION &&
    !/^t[dh]$/.test(own.at(-1)?.tag ?? "")
      ? [before]
      : [];

  const { hint, inner } = lookInside([...lead, ...box], value);

  const text = shownText(box);
  // A link's value is not in its text, so all of that is beside it.
  const beside =
    text.includes(value) || (cell.element && linkOf(cell.element) && value.includes("/"))
      ? text.split(value).filter((part) => /\p{L}/u.test(part))
      : [];
  const link = findIn(box, linkOf) ?? path.map(linkOf).find(Boolean) ?? "";
  const [first] = own;
  return {
    caption: (beside.length > 0 ? beside : [shownText(lead)])
      .map((part) => part.trim())
      .filter((part) => part !== "" && part.length <= LONGEST_CAPTION),
    property: own.flatMap((element) => attribute(element, "itemprop") ?? []),
    class: first ? classesOf(first) : [],
    box: inner.filter((element) => element !== first).flatMap(classesOf),
    around: path.slice(own.length, own.length + MOST_AROUND).flatMap(classesOf),
    hint: hint.filter((text) => text !== "" && text.split(" ").length <= 4),
    folder:
      link.slice(0, 200).match(/(?<=^|(?:^|[^/])\/)[a-z]+(?:-[a-z]+)?(?=\/.|\.php|\?)|(?<=[?&])[a-z_]+(?==)/gi) ?? [],
  };
}

/** The tooltips and icons in some nodes, and the elements there that hold anything. */
function lookInside(nodes: readonly Node[], value: string): { hint: string[]; inner: Element[] } {
  const hint: string[] = [];
  const inner: Element[] = [];
  const visit = (node: Node): void => {
    if (node.kind !== "element" || inner.length > MOST_IN_BOX) return;
    for (const { name, value: text } of node.attributes) {
      if (NAMING_ATTRIBUTE.test(name) && text.length <= LONGEST_CAPTION + value.length)
        hint.push(text.replace(value, "").trim());
      else if (node.tag === "use" || (name === "src" && /\.svg$/.test(text)))
        hint.push(text.slice(-40).replace(/.*[/#]/, ""));
    }
    if (node.tag === "title" && node.children[0]?.kind === "text") hint.push(node.children[0].text);
    if (node.tag === "svg" || node.children.length === 0) hint.push(...classesOf(node).map((token) => `.${token}`));
    else inner.push(node);
    // What is large inside a value is a menu or a card that pops up.
    for (const child of node.children) if (sizeOf(child) <= MOST_IN_BOX) visit(child);
  };
  nodes.forEach(visit);
  return { hint, inner };
}

function sizeOf(node: Node): number {
  return node.kind === "element" ? node.end - node.index : 0;
}

function classesOf(element: Element): string[] {
  const hooks = element.attributes.filter(
    ({ name, value }) => HOOK_ATTRIBUTE.test(name) && /^[\w-]{3,60}$/.test(value),
  );
  return [
    // In "product-card__price" the block's name is that of the whole record, and Drupal starts every class with "views-".
    ...tokensOf(element)
      .filter((token) => !STYLING.test(token))
      .map((token) => token.replace(/^\.views-|^\..*?__(?=[a-zA-Z_-]{4,}(?:$|__))|^\[[\w-]+=|^\.|\]$/g, "")),
    ...hooks.map(({ value }) => value.replace(/\d+/g, "")),
    ...(element.tag === "address" || attribute(element, "rel") === "author"
      ? [attribute(element, "rel") ?? "address"]
      : []),
  ];
}

/** The keys under which all the values stand. Looking them up is far cheaper than parsing a page's scripts. */
export function keysOf([value = "", ...rest]: readonly string[], source: string): string[] {
  const keys: string[] = [];
  for (let n = 0, at = -1; n < MOST_REPEATS && value.length > 2; n++) {
    at = source.indexOf(value, at + 1);
    if (at < 0) break;
    if (!CLOSING.test(source.slice(at + value.length, at + value.length + 6))) continue;
    const before = source.slice(Math.max(0, at - KEY_REACH), at).replace(/\s+/g, " ");
    const key = KEY.exec(before.slice(-56))?.[1] ?? "";
    const outer = /^(?:name|value|text|label|displayName)$/.test(key) ? OUTER_KEY.exec(before)?.[1] : undefined;
    if (outer || (key && key !== "name" && !NAMING_ATTRIBUTE.test(key))) keys.push(`${outer ?? ""} ${key}`.trim());
  }
  const others = keys.length > 0 && rest.length > 0 ? keysOf(rest, source) : keys;
  return [...new Set(keys)].filter((key) => others.includes(key));
}
