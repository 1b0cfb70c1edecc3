import { shownText } from "../dom/content.ts";
import type { ParsedPage } from "../dom/page.ts";
import { attribute, ownText } from "../dom/query.ts";
import { NoCollectionError } from "../errors.ts";

/** A page with scripts and less text than this is taken for an empty shell. */
const SHELL_TEXT = 200;

export function refusal(page: ParsedPage, message: string): NoCollectionError {
  if (!runsScripts(page)) return new NoCollectionError(message);
  // Many sites send their menus and footer, and leave only the list to a script.
  if (!isShell(page)) return new NoCollectionError(`${message} If its scripts bring the list, use --render.`);
  return new NoCollectionError(
    "The page needs JavaScript to show anything. Give its URL with --render (render in a site's settings), which reads it with a browser.",
    "needs-javascript",
  );
}

function runsScripts({ document }: ParsedPage): boolean {
  return document.elements.some(
    (element) => element.tag === "script" && !/json|template/i.test(attribute(element, "type") ?? ""),
  );
}

function isShell({ document }: ParsedPage): boolean {
  if (document.elements.some((element) => element.tag === "input" && attribute(element, "type") === "password"))
    return false;
  const text = shownText([document.body]);
  const asks =
    document.elements.some((element) => element.tag === "noscript" && /javascript/i.test(ownText(element))) ||
    /javascript/i.test(text);
  const hasMount = document.elements.some(
    (element) =>
      /^(?:root|app|__next|__nuxt)$/.test(attribute(element, "id") ?? "") && shownText([element]).length < 40,
  );
  return text.length < (asks || hasMount ? 3 * SHELL_TEXT : SHELL_TEXT / 4);
}
