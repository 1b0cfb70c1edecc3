// Gives a run's list page that is read again its details and files.
import type { Row } from "../../engine/records/index.ts";
import { translation } from "../../store/columns.ts";
import { recordsKey } from "../../store/keys.ts";
import type { Site } from "../../store/sites.ts";
import type { Snapshot } from "../../store/snapshots.ts";
import { getWrapper } from "../../store/wrappers.ts";
import type { Services } from "../ports.ts";
import { signatureOf } from "../records/cells.ts";
import type { PageRecords } from "../records/publish.ts";
import { ANNEX, joinRecords, renameColumns } from "../typed/annex.ts";
import type { ListTable } from "./context.ts";
import { joinLinks, toPublish } from "./join.ts";

const isMark = (field: string): boolean => /^_(?:detail|file)_/.test(field);

export async function joinAgain(
  services: Services,
  site: Site,
  snapshot: Snapshot,
  table: ListTable,
): Promise<PageRecords> {
  const { origin, url } = snapshot;
  if (origin.kind !== "run") return table;
  if (origin.run !== site.published?.run) return joinAsBefore(services, site, snapshot, table);
  return site.published.joined ? toPublish(await joinLinks(services, site, { ...table, url })) : table;
}

/** An earlier run's file is the only record of what the details were then, so they are carried over from it. */
async function joinAsBefore(
  services: Services,
  site: Site,
  snapshot: Snapshot,
  table: ListTable,
): Promise<PageRecords> {
  const file = Buffer.from((await services.objects.get(recordsKey(snapshot))) ?? []).toString();
  const before = file.split("\n").flatMap((line): Row[] => (line ? [JSON.parse(line)] : []));
  const fields = Object.keys(before[0] ?? {});
  const then = fields.some(isMark) && (await getWrapper(services.table, site.name, Number(before[0]?._wrapper)));
  if (!then) return table;
  const joined = fields.filter((field) => ![...then.columns, ...table.columns].includes(field) && field[0] !== "_");
  const names = translation(then, site.layout);
  const key = site.published?.key?.length ? site.published.key : [...names.values()];
  const known = new Map<string, Row[]>();
  for (const record of before) {
    const identity = signatureOf(
      renameColumns(record, (name) => names.get(name)),
      key,
    );
    if (identity) known.set(identity, [...(known.get(identity) ?? []), record]);
  }
  const records = table.records.map((record) => {
    // Those that share a key pair up in order.
    const former = known.get(signatureOf(record, key))?.shift() ?? {};
    const cells = renameColumns(former, (name) => (joined.includes(name) ? name : undefined));
    const carried = Object.entries(cells).filter(([field]) => field[0] !== "_" || field === ANNEX || isMark(field));
    return joinRecords(record, Object.fromEntries(carried));
  });
  return { ...table, columns: [...table.columns, ...joined], joined, records };
}
