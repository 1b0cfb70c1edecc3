import type { Row } from "../../engine/records/index.ts";
import { cellText } from "../../format/cell.ts";
import { totalOf } from "../changes/compare.ts";
import type { Change } from "../changes/diff.ts";
import { cellOf } from "../records/cells.ts";
import type { Message } from "./message.ts";
import type { Selection } from "./selection.ts";

/** What a person takes in at a glance. */
const SHOWN = { changes: 10, reasons: 5, leadingCells: 3, changedCells: 4, cellLength: 200, lineLength: 1000 };
const LABELS = { added: "Added", changed: "Changed", removed: "Removed" };
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** With formatting off and Slack's three control characters escaped, a page can mention nobody and disguise no link. */
export function slackMessage({ summary, detail, selection }: Message): object {
  const reasons = Array.isArray(detail.reasons) ? detail.reasons.slice(0, SHOWN.reasons) : [];
  const items = [...reasons, ...(selection ? changeLines(selection) : [])];
  const lines = [summary, ...items.map((item) => `• ${item}`)].map((line) => oneLine(line, SHOWN.lineLength));
  const text = lines.join("\n").replace(/[&<>]/g, (mark) => ENTITIES[mark] ?? mark);
  return { text, mrkdwn: false, unfurl_links: false, unfurl_media: false };
}

function changeLines({ changes, counts, columns }: Selection): string[] {
  const lines = changes.slice(0, SHOWN.changes).map((change) => `${LABELS[change.type]}: ${describe(change, columns)}`);
  const more = totalOf(counts) - lines.length;
  return more > 0 ? [...lines, `${more} more`] : lines;
}

function describe({ record, before = {} }: Change, columns: string[]): string {
  const changed = Object.keys(before).slice(0, SHOWN.changedCells);
  const leading = columns.filter((column) => cellOf(record, column)).slice(0, SHOWN.leadingCells);
  return [
    ...leading.filter((column) => !changed.includes(column)).map((column) => shown(record, column)),
    ...changed.map((column) => `${column}: ${shown(before, column)} → ${shown(record, column)}`),
  ].join(" · ");
}

const shown = (record: Row, column: string): string =>
  oneLine(cellText(cellOf(record, column)), SHOWN.cellLength) || "(empty)";

/** No line break or change of direction, with which a page could forge a line of its own. */
function oneLine(text: string, maxLength: number): string {
  const characters = [...text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim()];
  return characters.slice(0, maxLength).join("") + (characters.length > maxLength ? "…" : "");
}
