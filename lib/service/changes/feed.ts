import type { Row } from "../../engine/schema/index.ts";
import { cellText } from "../../format/cell.ts";
import { type ChangeSet, changeSetsOf } from "../../store/changes.ts";
import { stableId } from "../../store/keys.ts";
import { nameOf, type Owner } from "../../store/owner.ts";
import type { Services } from "../ports.ts";
import { cellOf } from "../records/cells.ts";
import { asText } from "../typed/annex.ts";
import { describeCounts, totalOf } from "./compare.ts";
import type { Change } from "./diff.ts";
import { describeMovement } from "./movement.ts";
import { firstChanges } from "./read.ts";

const FEED_LIMITS = { entries: 20, changesAnEntry: 50, cellsAChange: 8, cellLength: 200 } as const;

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const LABELS = { added: "Added", changed: "Changed", removed: "Removed" };

const escaped = (text: string): string =>
  text.replace(NOT_XML, "\ufffd").replace(/[&<>"]/g, (mark) => ENTITIES[mark] ?? mark);

export interface FeedSubject {
  owner: Owner;
  createdAt: string;
  link?: string;
}

/** RFC 4287, with one entry for each run that changed something. */
export async function atomFeed({ table, objects }: Services, subject: FeedSubject, selfUrl: string): Promise<string> {
  const { owner, createdAt } = subject;
  const sets: ChangeSet[] = [];
  for await (const set of changeSetsOf(table, owner)) {
    if (totalOf(set) > 0 && sets.push(set) === FEED_LIMITS.entries) break;
  }
  const entries = await Promise.all(
    sets.map(async (set) => entry(subject, set, await firstChanges(objects, owner, set, FEED_LIMITS.changesAnEntry))),
  );
  return `<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>${feedId(subject)}</id>
  <title>Changes on ${escaped(nameOf(owner))}</title>
  <updated>${sets[0]?.at ?? createdAt}</updated>
  <author><name>tpgrid</name></author>
  <link rel="self" type="application/atom+xml" href="${escaped(selfUrl)}"/>
${entries.join("")}</feed>
`;
}

const feedId = ({ owner, createdAt }: FeedSubject): string => `urn:tpgrid:${stableId(nameOf(owner), createdAt)}`;

function entry(subject: FeedSubject, set: ChangeSet, changes: Change[]): string {
  const { owner, link: url } = subject;
  const more = totalOf(set) - changes.length;
  const items = changes.map((change) => {
    const where = "dataset" in owner ? ` on ${cellHtml(change.record, "_site")}` : "";
    return `<li>${LABELS[change.type]}${where}: ${describe(change, set.columns)}</li>`;
  });
  const html = `<ul>${items.join("")}</ul>${more > 0 ? `<p>And ${more} more.</p>` : ""}`;
  return `  <entry>
    <id>${feedId(subject)}:${set.run}</id>
    <title>${escaped(nameOf(owner))}: ${describeCounts(set)}</title>
    <updated>${set.at}</updated>${url ? `\n    <link href="${escaped(url)}"/>` : ""}
    <content type="html">${escaped(html)}</content>
  </entry>
`;
}

/** The record's first cells, then what changed in it. */
function describe({ record, before = {}, moved = {} }: Change, columns: string[]): string {
  const changed = Object.keys(asText(before)).slice(0, FEED_LIMITS.cellsAChange);
  const steady = columns.filter((column) => !changed.includes(column) && cellOf(record, column));
  return [
    ...steady.slice(0, FEED_LIMITS.cellsAChange).map((column) => cellHtml(record, column)),
    ...changed.map((column) => {
      const movement = Object.hasOwn(moved, column) && moved[column];
      const by = movement ? `, ${describeMovement(movement)}` : "";
      return `${escaped(column)}: <del>${cellHtml(before, column)}</del> → ${cellHtml(record, column)}${by}`;
    }),
  ].join(" · ");
}

function cellHtml(record: Row, column: string): string {
  const text = cellText(cellOf(record, column));
  if (text.length > FEED_LIMITS.cellLength) return `${escaped(text.slice(0, FEED_LIMITS.cellLength))}…`;
  return /^https?:\/\/\S+$/.test(text) ? `<a href="${escaped(text)}">${escaped(text)}</a>` : escaped(text);
}
