/** Pages made from the corpus's list pages, of the sorts that it has too few of. */
import type { Page, ParsedPage } from "../../lib/engine/dom/page.ts";
import { closest, contains } from "../../lib/engine/dom/query.ts";
import { serialize } from "../../lib/engine/dom/serialize.ts";
import type { Node } from "../../lib/engine/dom/tree.ts";
import type { FoundRecord } from "../../lib/engine/records/apply/records.ts";
import { elementsOf } from "../../lib/engine/records/apply/spans.ts";
import { Outline } from "../../lib/engine/records/detect/outline.ts";

const field = (label: string, control: string): string => `<p><label>${label}</label>${control}</p>`;
const EMAIL = field("Email", '<input type="email">');
const ERRANDS = [
  {
    title: "Sign in",
    path: "/account/login",
    content: `<form>${EMAIL}${field("Password", '<input type="password">')}<button>Sign in</button></form><p><a href="/reset">Forgotten your password?</a></p>`,
  },
  {
    title: "Contact us",
    path: "/contact",
    content: `<p>Write to us, and we will answer within two working days.</p><form>${field("Name", "<input>")}${EMAIL}${field("Message", "<textarea></textarea>")}<button>Send</button></form>`,
  },
  {
    title: "Thank you",
    path: "/done",
    content: "<p>We have your request, and have sent you a message to confirm it.</p>",
  },
] as const;
/** What spoke of the list that is gone. */
const ABOUT_THE_PAGE = /^(?:script|style|meta|link|title|h1)$/;
/** The least texts that a site's frame has before its content, and after it. */
const LEAST_FRAME = 3;
const SLOT = "\ue000slot";

/** Short lists and bare pages are where a list is most easily lost or doubted. */
export function cutDown(page: ParsedPage, records: FoundRecord[], kept: FoundRecord[]): Record<string, Page> {
  const { document, url } = page;
  const dropped = new Set<Node>(records.slice(kept.length).flatMap(({ span }) => span));
  const own = kept.flatMap(({ span }) => elementsOf(span));
  const isNeeded = (node: Node): boolean =>
    node.kind !== "element" ||
    node.tag === "h1" ||
    own.some((element) => contains(element, node) || contains(node, element)) ||
    closest(
      node,
      ({ tag, children }) =>
        tag === "thead" || children.some((child) => child.kind === "element" && child.tag === "th"),
    ) !== undefined;
  return {
    shortened: { url, html: serialize(document, (node) => (dropped.has(node) ? null : node)) },
    bare: { html: serialize(document, (node) => (!dropped.has(node) && isNeeded(node) ? node : null)) },
  };
}

/** The site's header, menus and footer around a form or a notice. There a menu is most easily taken for a list. */
export function emptied({ document }: ParsedPage, records: FoundRecord[], turn: number): Page | undefined {
  const outline = new Outline(document);
  const own = records.flatMap(({ span }) => elementsOf(span));
  const content = closest(own[0]?.parent ?? null, (element) => {
    const { parent } = element;
    const isFramed =
      parent && Math.min(outline.of(parent).firstPiece, outline.pieces.length - outline.after(parent)) >= LEAST_FRAME;
    return !isFramed && own.every((root) => contains(element, root));
  });
  if (!content || content.depth <= document.body.depth) return undefined;
  const errand = ERRANDS[turn % ERRANDS.length] ?? ERRANDS[0];
  const frame = serialize(document, (node) => {
    if (node === content) return { kind: "text", text: SLOT, parent: content.parent };
    return node.kind === "element" && ABOUT_THE_PAGE.test(node.tag) ? null : node;
  });
  return {
    url: `https://example.org${errand.path}`,
    html: frame
      .replace("<head>", `<head><title>${errand.title}</title>`)
      .replace(SLOT, `<div><h1>${errand.title}</h1>${errand.content}</div>`),
  };
}
