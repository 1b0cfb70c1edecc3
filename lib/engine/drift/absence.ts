import type { ParsedPage } from "../dom/page.ts";
import { attribute, closest, contains, textOf } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import type { PlacedPair } from "../grid/pairs.ts";
import { hashText, survivingShare } from "../schema/baseline/grid.ts";
import { findNotices, isNotice, type NoticeKind } from "../schema/baseline/messages.ts";
import { type Fingerprint, pathOf } from "../schema/baseline.ts";
import type { Candidate } from "./candidates.ts";
import { fillOf, type Inspection } from "./inspection.ts";
import { quote } from "./wording.ts";

/** Why a page shows no records, where the reason is not a new layout. */
export interface Absence {
  status: "empty" | "blocked";
  reason: string;
}

const OBSTACLES = { captcha: "a captcha or bot check", error: "an error page", login: "a login wall" } as const;
const CHALLENGE = /captcha|turnstile|cf-chl|challenge-(?:form|platform|running)|datadome|_incapsula_/i;
/** A collection that fits the old columns this well is the records in a new layout, whatever else the page says. */
const SUCCESSOR_FIT = 0.45;
/** The share of the site's usual grid rows that a page in the site's usual frame has. */
const SAME_FRAME = 0.7;
/** An error page or a login wall may have a list of up to this many tips or links. */
const SIDE_LIST = 5;
/** A message, with its heading and its tips, has no more texts than this. */
const MESSAGE_TEXTS = 12;
const JUDGED_NOTICES = 5;
/** A page with less text than this has nothing to show but its message. */
const BARE_TEXT = 1500;

/** Looks for the page's own explanation of why its records are missing or amiss. */
export function explainAbsence(inspection: Inspection, candidates: () => Candidate[]): Absence | undefined {
  if (isStillThere(inspection)) return undefined;
  const { fingerprint, reading, areas, frame } = inspection;
  const { page } = reading;
  const inFrame = survivingShare(fingerprint.elsewhere, frame) >= SAME_FRAME;
  const body = areas.all.filter(({ element }) => element.index >= page.document.body.index);
  const headlined = headlinedObstacle(areas.all);
  const mentioned = mentionedObstacle(page, body);
  const notices = findNotices("empty", body);
  const vacant = inFrame && hasVacantList(fingerprint, page);
  if (!headlined && !mentioned && notices.length === 0 && !vacant) return undefined;

  const [best] = candidates();
  const list = best?.collection.confident ? best : undefined;
  const fresh = freshNotices(inspection);
  if (list && list.score >= SUCCESSOR_FIT) {
    // Sites fill a page without results with suggestions, which look just like a new layout.
    const lead = fresh.find((notice) => notice.element.index < startOf(list) && isProminent(notice));
    return lead && inFrame ? emptiness(lead) : undefined;
  }
  const notice = fresh[0] ?? (inFrame && !list ? notices[0] : undefined);
  // "Not found" heads many a search without results, but a status code means what it says.
  const isOverruled = headlined && (!inFrame || /captcha|\b[45]\d\d\b/.test(headlined.reason));
  if (notice && !isOverruled) return emptiness(notice);
  if (headlined) return headlined;
  if (list && list.collection.count > SIDE_LIST) return undefined;
  if (vacant) return { status: "empty", reason: "The list is in its usual place and has no records." };
  // An error page leads with its message. One below a list is a template that a script would show.
  return list ? mentionedObstacle(page, body, startOf(list)) : mentioned;
}

/** A message where the list stood settles it, whatever sidebar the wrapper has taken for the list. */
export function messageInPlace(inspection: Inspection): Absence | undefined {
  const { fingerprint, moved, reading, areas } = inspection;
  if (!moved && reading.records.length > 0) return undefined;
  const notice = freshNotices(inspection)
    .slice(0, JUDGED_NOTICES)
    .find(({ element }) => {
      const container = closest(
        element,
        (ancestor) => ancestor.depth > 1 && pathOf(ancestor) === fingerprint.container,
      );
      return container && areas.all.filter((pair) => contains(container, pair.element)).length <= MESSAGE_TEXTS;
    });
  return notice && emptiness(notice);
}

function startOf({ reading }: Candidate): number {
  return reading.records[0]?.elements[0]?.index ?? 0;
}

function freshNotices({ fingerprint, areas }: Inspection): PlacedPair[] {
  return findNotices("empty", areas.all).filter(({ text }) => !fingerprint.notices.includes(hashText(text)));
}

/** Whether the wrapper reads several records in their old place, with most of their values. */
function isStillThere({ reading, moved, fields }: Inspection): boolean {
  const steady = fields.filter(({ before }) => fillOf(before) > 0.5);
  return (
    !moved && reading.records.length > 2 && steady.filter(({ now }) => fillOf(now) > 0.5).length > steady.length / 2
  );
}

function emptiness({ text }: PlacedPair): Absence {
  return { status: "empty", reason: `The page has no records and says ${quote(text)}.` };
}

function obstacle(kind: keyof typeof OBSTACLES, sign: string): Absence {
  return { status: "blocked", reason: `The page is ${OBSTACLES[kind]}: ${sign}.` };
}

function isProminent({ element }: PlacedPair): boolean {
  return /^(?:h[1-3]|p)$/.test(element.tag) || /empty|no-?_?results?/i.test(attribute(element, "class") ?? "");
}

function headlinedObstacle(pairs: readonly PlacedPair[]): Absence | undefined {
  const headlines = pairs.filter(
    ({ element }) => element.tag === "title" || closest(element, ({ tag }) => tag === "h1"),
  );
  return firstObstacle((kind) =>
    headlines.find(({ text }) => text.split(/ [|·–—-] /).some((part) => isNotice(kind, part))),
  );
}

function mentionedObstacle(page: ParsedPage, body: readonly PlacedPair[], before = Infinity): Absence | undefined {
  const { elements } = page.document;
  const stated = firstObstacle((kind) =>
    findNotices(kind, body).find(
      ({ text, element }) => element.index < before && (kind !== "captcha" || !/protected by/i.test(text)),
    ),
  );
  if (stated) return stated;
  if (elements.some(isPasswordInput)) return obstacle("login", "it asks for a password");
  const length = body.reduce((sum, { text }) => sum + text.length, 0);
  if (length < BARE_TEXT && CHALLENGE.test(page.source)) return obstacle("captcha", "it holds little but a challenge");
  const isBlank = length === 0 && !elements.some(({ tag }) => tag === "script" || tag === "img");
  return isBlank ? { status: "blocked", reason: "The page is blank." } : undefined;
}

function firstObstacle(find: (kind: NoticeKind) => PlacedPair | undefined): Absence | undefined {
  for (const kind of ["captcha", "error", "login"] as const) {
    const found = find(kind);
    if (found) return obstacle(kind, `it says ${quote(found.text)}`);
  }
  return undefined;
}

function isPasswordInput(element: Element): boolean {
  const isAside = ({ tag }: Element): boolean => /^(?:header|nav|aside|footer|dialog)$/.test(tag);
  return (
    element.tag === "input" && attribute(element, "type")?.toLowerCase() === "password" && !closest(element, isAside)
  );
}

/** An empty `<ul>`, or a table of headers alone. An empty `<div>` does not count: a script may be about to fill it. */
function hasVacantList({ container, headers }: Fingerprint, { document }: ParsedPage): boolean {
  const listPath = container.replace(/ > tbody[^ ]*$/, "");
  const headerText = [...new Set(headers)].join("").replaceAll(" ", "");
  return document.elements.some(
    (element) =>
      /^(?:ul|ol|dl|table)$/.test(element.tag) &&
      element.end - element.index < 200 &&
      pathOf(element) === listPath &&
      textOf(element).replaceAll(" ", "") === headerText,
  );
}
