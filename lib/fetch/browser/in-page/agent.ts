// These functions are sent to the browser as text, so each may use only its own arguments and what a page has.
import { watchCalm } from "./calm.ts";
import { watchRows } from "./rows.ts";
import { scrolling } from "./scroll.ts";
import { openTree } from "./tree.ts";

const PARTS = { watchCalm, watchRows, scrolling, openTree };

function assemble(parts: typeof PARTS) {
  const [tree, calm] = [parts.openTree(), parts.watchCalm()];
  const html = (): string => tree.htmlOf(document.documentElement);
  return { ...calm, ...parts.watchRows(tree), ...parts.scrolling(tree, calm.frame), html };
}

/** What we can ask of a page. */
export type Agent = ReturnType<typeof assemble>;

export const AGENT = 'window[Symbol.for("tpgrid")]';

/**
 * Runs before a page's own scripts. WebRTC needs no requests, so it is taken away: a remote browser was not started with
 * our flags against it. Some compilers wrap each function in a call of `__name`.
 */
export const AGENT_SCRIPT = `{
  const __name = (named) => named;
  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;
  if (window === top) ${AGENT} = (${assemble})({ ${Object.entries(PARTS).map(([name, part]) => `${name}: ${part}`)} });
}`;
