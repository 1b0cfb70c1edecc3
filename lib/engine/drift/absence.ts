import type { ParsedPage } from "../dom/page.ts";
import { attribute, closest, contains, textOf } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import type { PlacedPair } from "../grid/pairs.ts";
import { isAnswerLocator } from "../records/answers.ts";
import { cutOffReason } from "../schema/baseline/ending.ts";
import { hashText, survivingShare } from "../schema/baseline/grid.ts";
import {
  findEmptyNotices,
  findNotices,
  isMarkedEmpty,
  isNotice,
  type NoticeKind,
} from "../schema/baseline/messages.ts";
import { findPending } from "../schema/baseline/unread.ts";
import { type Fingerprint, pathOf } from "../schema/baseline.ts";
import { isEmptyList } from "../sources/embedded/index.ts";
import { findAnswerAbsence } from "./answers.ts";
import { fillOf, isSteady } from "./fields.ts";
import type { Inspection } from "./inspection.ts";
import { GOOD_FIT, type Successor } from "./successors.ts";
import { counted, quote } from "./wording.ts";

/** Why a page shows no records, where the reason is not a new layout. */
export interface Absence {
  status: "empty" | "blocked";
  reason: string;
}

const OBSTACLES = { captcha: "a captcha or bot check", error: "an error page", login: "a login wall" } as const;
const CHALLENGE = /captcha|turnstile|cf-chl|challenge-(?:form|platform|running)|datadome|_incapsula_/i;
const STATUS_CODE = /(?:err|fehler|fout|błąd|ошибка)\S* (?:code:? )?[45]\d\d\b/i;
/** The share of the site's usual grid rows that a page in the site's usual frame has. */
const SAME_FRAME = 0.7;
/** An error page or a login wall may have a list of up to this many tips or links. */
const SIDE_LIST = 5;
/** A message, with its heading and its tips, has no more texts than this. */
const MESSAGE_TEXTS = 12;
const JUDGED_NOTICES = 5;
/** A page with less text than this has nothing to show but its message. */
const BARE_TEXT = 1500;

/** What needs no weighing of the records: a download that is no whole page, or a message where the list stood. */
export function findPlainAbsence(inspection: Inspection): Absence | undefined {
  const { wrapper, fingerprint, reading } = inspection;
  const { page } = reading;
  if (page.data) {
    const absence = findAnswerAbsence(inspection, page.data);
    if (absence || isAnswerLocator(wrapper.records) || !showsMarkup(page)) return absence;
  }
  if (!page.source.includes("<") && reading.records.length === 0)
    return { status: "blocked", reason: `The page is not HTML: it says ${quote(page.source.trim())}.` };
  const cutOff = page.source.includes("<") && cutOffReason(page, fingerprint.ending);
  if (cutOff) return { status: "blocked", reason: `The download was cut off: ${cutOff}.` };
  if (reading.records.length === 0 && wrapper.records.kind === "embedded" && isEmptyList(page, wrapper.records.locator))
    return { status: "empty", reason: "The page's embedded data has an empty list where the records were." };
  return messageInPlace(inspection) ?? messageOverSuggestions(inspection) ?? unfinishedList(inspection);
}

/** Looks for the page's own explanation of why its records are missing or amiss. */
export function explainAbsence(
  inspection: Inspection,
  isAmiss: boolean,
  successors: () => Successor[],
): Absence | undefined {
  if (!(isAmiss || isMessage(inspection)) || isStillThere(inspection)) return undefined;
  const { fingerprint, reading, areas, frame } = inspection;
  const { page } = reading;
  const wasData = isAnswerLocator(inspection.wrapper.records);
  if (page.data && (wasData || !showsMarkup(page))) return undefined;
  if (wasData && !successors()[0]?.collection.confident) {
    const reason = "The page is HTML with no list, where the site sent data.";
    return headlinedObstacle(areas.all) ?? mentionedObstacle(page, areas.all) ?? { status: "blocked", reason };
  }
  const inFrame = survivingShare(fingerprint.elsewhere, frame) >= SAME_FRAME;
  const body = areas.all.filter(({ element }) => element.index >= page.document.body.index);
  const headlined = headlinedObstacle(areas.all);
  const mentioned = mentionedObstacle(page, body);
  const notices = findEmptyNotices(body);
  const vacant = inFrame && hasVacantList(fingerprint, page);
  if (!headlined && !mentioned && notices.length === 0 && !vacant) return undefined;

  const [best] = successors();
  const list = best?.collection.confident ? best : undefined;
  const fresh = freshNotices(inspection);
  // An error page may go on with the site's latest posts, but a status code means what it says.
  const code = findNotices("error", areas.all).find(
    ({ text, element }) => STATUS_CODE.test(text) && element.index < (list ? startOf(list.reading) : Infinity),
  );
  if (code && !headlined) return obstacle("error", `it says ${quote(code.text)}`);
  if (list && list.fit >= GOOD_FIT) {
    // Sites fill a page without results with suggestions, which look just like a new layout.
    const lead = fresh.find((notice) => notice.element.index < startOf(list.reading) && isProminent(notice));
    return lead && inFrame ? emptiness(lead) : undefined;
  }
  // What one record of a long list says is not said of the page.
  const records = list && list.collection.count > SIDE_LIST ? list.reading.records : [];
  const isOfPage = ({ element }: PlacedPair): boolean =>
    !records.some(({ elements }) => elements.some((top) => contains(top, element)));
  const notice = fresh.find(isOfPage) ?? (inFrame && !list ? notices[0] : undefined);
  // "Not found" heads many a search without results.
  const isOverruled = headlined && (!inFrame || /captcha|\b[45]\d\d\b/.test(headlined.reason));
  if (notice && !isOverruled) return emptiness(notice);
  if (headlined) return headlined;
  if (list && list.collection.count > SIDE_LIST) return undefined;
  if (vacant) return { status: "empty", reason: "The list is in its usual place and has no records." };
  // An error page leads with its message. One below a list is a template that a script would show.
  return list ? mentionedObstacle(page, body, startOf(list.reading)) : mentioned;
}

/** A message where the list stood settles it, whatever sidebar the wrapper has taken for the list. */
function messageInPlace(inspection: Inspection): Absence | undefined {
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

/** "No results" may lead suggestions in the usual cards. A site may also keep that message ready above every list. */
function messageOverSuggestions({ fingerprint, reading, areas }: Inspection): Absence | undefined {
  const first = areas.all.findIndex(({ element }) => areas.owners[element.index] !== 0);
  const lead = areas.all.slice(Math.max(0, first - MESSAGE_TEXTS), Math.max(0, first));
  // A filter's panel counts its own options, but a form may also wrap the whole list.
  const isPanel = ({ tag, end }: Element): boolean => /^(?:aside|form|label)$/.test(tag) && end <= startOf(reading);
  const notice = findEmptyNotices(lead).find(
    (pair) => isFresh(pair, fingerprint) && isProminent(pair) && !closest(pair.element, isPanel),
  );
  if (!notice) return undefined;
  const isOffered = lead.slice(lead.indexOf(notice)).some(({ text }) => isNotice("suggestions", text));
  return isOffered || reading.records.length < fingerprint.records ? emptiness(notice) : undefined;
}

/** Endless lists always end in a spinner, so it takes more of them than usual, and fewer records. */
function unfinishedList({ fingerprint, reading, areas }: Inspection): Absence | undefined {
  const count = reading.records.length;
  if (count >= fingerprint.records || findPending(reading, areas).length <= (fingerprint.pending ?? 0))
    return undefined;
  return {
    status: "blocked",
    reason: `The page had not finished loading: it has ${counted(count, "record")}, and placeholders for more.`,
  };
}

/** One or two records are too few for the checks, and may be a message that stands where records would. */
function isMessage({ reading, known, shown, areas }: Inspection): boolean {
  if (reading.records.length > 2) return false;
  const full = shown.filter((_, n) => known[n] && fillOf(known[n].profile) === 1);
  if (full.length > 0 && full.filter(({ profile }) => profile.filled === 0).length >= full.length / 2) return true;
  return areas.records.some((pairs) => pairs.length === 1 && isNotice("empty", pairs[0]?.text ?? ""));
}

function showsMarkup({ document }: ParsedPage): boolean {
  return document.body.children.length > 0;
}

function startOf({ records }: Inspection["reading"]): number {
  return records[0]?.elements[0]?.index ?? 0;
}

function isFresh({ text }: PlacedPair, { notices }: Fingerprint): boolean {
  return !notices.includes(hashText(text));
}

function freshNotices({ fingerprint, areas }: Inspection): PlacedPair[] {
  return findEmptyNotices(areas.all).filter((pair) => isFresh(pair, fingerprint));
}

/** Whether the wrapper reads several records in their old place, with most of their values. */
function isStillThere({ reading, moved, known, shown }: Inspection): boolean {
  const steady = shown.filter((_, n) => known[n] && (isSteady(known[n]) || known[n].profile.records === 0));
  return !moved && reading.records.length > 2 && steady.filter(isSteady).length > steady.length / 2;
}

function emptiness({ text }: PlacedPair): Absence {
  return { status: "empty", reason: `The page has no records and says ${quote(text)}.` };
}

function obstacle(kind: keyof typeof OBSTACLES, sign: string): Absence {
  return { status: "blocked", reason: `The page is ${OBSTACLES[kind]}: ${sign}.` };
}

function isProminent({ element }: PlacedPair): boolean {
  return /^(?:h[1-4]|p|div|strong)$/.test(element.tag) || isMarkedEmpty(element);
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
      // A number alone is a status code only in a headline.
      ({ text, element }) => element.index < before && /\p{L}/u.test(text) && !/protected by/i.test(text),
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
