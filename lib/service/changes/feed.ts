import type { Row } from "../../engine/schema/index.ts";
import { cellText } from "../../format/cell.ts";
import { type ChangeSet, changeSetsOf } from "../../store/changes.ts";
import { stableId } from "../../store/keys.ts";
import type { Site } from "../../store/sites.ts";
import type { Services } from "../ports.ts";
import { startUrls } from "../sites/start-urls.ts";
import { asText } from "../typed/annex.ts";
import { cellOf } from "./cells.ts";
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

/** RFC 4287, with one entry for each run that changed something. */
export async function atomFeed({ table, objects }: Services, site: Site, selfUrl: string): Promise<string> {
  const sets: ChangeSet[] = [];
  for await (const set of changeSetsOf(table, site.name)) if (sets.push(set) === FEED_LIMITS.entries) break;
  const entries = await Promise.all(
    sets.map(async (set) => entry(site, set, await firstChanges(objects, site.name, set, FEED_LIMITS.changesAnEntry))),
  );
  return `<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>${feedId(site)}</id>
  <title>Changes on ${escaped(site.name)}</title>
  <updated>${sets[0]?.at ?? site.createdAt}</updated>
  <author><name>tpgrid</name></author>
  <link rel="self" type="application/atom+xml" href="${escaped(selfUrl)}"/>
${entries.join("")}</feed>
`;
}

const feedId = ({ name, createdAt }: Site): string => `urn:tpgrid:${stableId(name, createdAt)}`;

function entry(site: Site, set: ChangeSet, changes: Change[]): string {
  const [url] = startUrls(site.settings);
  const more = totalOf(set) - changes.length;
  const items = changes.map((change) => `<li>${LABELS[change.type]}: ${describe(change, set.columns)}</li>`);
  const html = `<ul>${items.join("")}</ul>${more > 0 ? `<p>And ${more} more.</p>` : ""}`;
  return `  <entry>
    <id>${feedId(site)}:${set.run}</id>
    <title>${escaped(site.name)}: ${describeCounts(set)}</title>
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
