import { TpgridError } from "../../engine/errors.ts";
import { claimName } from "../../engine/text/index.ts";
import { type ColumnKind, type ColumnTypes, isParsed, kindOf } from "../../format/column-types.ts";
import type { LinkProvenance, Provenance } from "../../service/records/publish.ts";
import { ANNEX } from "../../service/typed/annex.ts";
import { datasetRecordsFolder } from "../../store/datasets.ts";
import { sitePrefix, stableId } from "../../store/keys.ts";
import { nameOf, type Owner } from "../../store/owner.ts";
import type { Io } from "../io.ts";

const PROVENANCE_TYPES: Record<keyof Provenance, string> = {
  _snapshot: "string",
  _url: "string",
  _fetched_at: "string",
  _wrapper: "int",
  _position: "int",
  _run: "string",
  _upload: "string",
  _format: "int",
};

const LINK_TYPES: Record<keyof LinkProvenance, string> = {
  _detail_state: "string",
  _detail_url: "string",
  _detail_snapshot: "string",
  _detail_fetched_at: "string",
  _detail_wrapper: "int",
  _detail_error: "string",
  _file_error: "string",
};

const STRUCTS: Partial<Record<ColumnKind["type"], Record<string, string>>> = {
  money: { amount: "double", currency: "string" },
  date: { day: "date", time: "string" },
};

const BUCKET_PLACEHOLDER = "YOUR-DATA-BUCKET";
const PARTITION = "fetched_on";
const MAX_NAME_LENGTH = 200;

const quoted = (text: string): string => `'${text.replace(/[\\']/g, "\\$&").replace(/\p{Cc}/gu, " ")}'`;
const properties = (entries: [string, string][]): string =>
  entries.map(([name, value]) => `  ${quoted(name)} = ${quoted(value)}`).join(",\n");

export interface AthenaSource {
  bucket: string;
  types?: ColumnTypes;
  /** For a site. Athena looks into the bucket for every day from this one on, empty or not. */
  firstDay?: string;
  /** Whether its records' links are followed or downloaded. */
  hasLinks?: boolean;
}

/** No two tables share one. A name that Athena cannot spell gets a hash after two underscores, which no plain one has. */
export function athenaName(owner: Owner): string {
  const [name, start] = [nameOf(owner), "site" in owner ? "tpgrid_" : "tpgrid_dataset__"];
  const plain = sqlName(name);
  return plain === name ? start + name : `${start}${plain || "site"}__${stableId(name).slice(0, 8)}`;
}

/** The `CREATE EXTERNAL TABLE` for a dataset, or for all of a site's published records, whose partitions are projected. */
export function athenaTable(owner: Owner, columns: string[], source: AthenaSource): string {
  const { bucket, types = {}, firstDay, hasLinks } = source;
  const named = nameColumns(columns, types);
  const parsed = named.flatMap(({ column, name }) => {
    const kind = kindOf(types, column);
    return kind && isParsed({ ...kind, meaning: kind.meaning ?? column }) ? `\`${name}\`:${parsedType(kind)}` : [];
  });
  const definitions = [
    ...named.map(({ name }) => [name, "string"]),
    ...(parsed.length > 0 ? [[ANNEX, `struct<${parsed.join(",")}>`]] : []),
    ...("dataset" in owner ? [["_site", "string"]] : []),
    ...Object.entries({ ...PROVENANCE_TYPES, ...(hasLinks && LINK_TYPES) }),
  ];
  const mappings = named.flatMap(({ column, name }): [string, string][] =>
    name === column ? [] : [[`mapping.${name}`, column]],
  );
  const folder = "site" in owner ? sitePrefix("records", owner.site) : datasetRecordsFolder(owner.dataset);
  const location = `s3://${bucket}/${folder}`;
  const clauses = [
    `CREATE EXTERNAL TABLE \`${athenaName(owner)}\` (`,
    `${definitions.map(([name, type]) => `  \`${name}\` ${type}`).join(",\n")}\n)`,
    ...(firstDay ? [`PARTITIONED BY (\`${PARTITION}\` string)`] : []),
    "ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe'",
    `WITH SERDEPROPERTIES (\n${properties([["case.insensitive", "false"], ...mappings])}\n)`,
    `LOCATION ${quoted(location)}`,
    ...(firstDay ? [`TBLPROPERTIES (\n${properties(projection(location, firstDay))}\n)`] : []),
  ];
  return `${clauses.join("\n")};\n`;
}

export async function printAthenaTable(
  owner: Owner,
  columns: string[],
  source: Partial<AthenaSource>,
  io: Io,
): Promise<void> {
  if (columns.length === 0) throw new TpgridError("no-columns", `"${nameOf(owner)}" has no columns yet: run it first.`);
  await io.print(athenaTable(owner, columns, { ...source, bucket: source.bucket ?? BUCKET_PLACEHOLDER }));
  io.note(`To renew the table, first run DROP TABLE IF EXISTS \`${athenaName(owner)}\`. That deletes no records.`);
  if (!source.bucket)
    io.note(`Put the name of the stack's data bucket in place of ${BUCKET_PLACEHOLDER}, or give --bucket.`);
}

/** A mapping holds inside structs too, so a column called "Amount" must not be mapped from `amount`. */
function nameColumns(columns: string[], types: ColumnTypes): { column: string; name: string }[] {
  const inner = Object.values(types).flatMap(({ type }) => Object.keys(STRUCTS[type] ?? {}));
  const taken = new Set([PARTITION, ...inner]);
  return columns.map((column) => ({
    column,
    name: inner.includes(column) ? column : claimName(sqlName(column) || "column", taken),
  }));
}

function parsedType({ type, list }: ColumnKind): string {
  const fields = Object.entries(STRUCTS[type] ?? {}).map(([field, sql]) => `\`${field}\`:${sql}`);
  const one = fields.length > 0 ? `struct<${fields.join(",")}>` : type === "number" ? "double" : "string";
  return list ? `array<${one}>` : one;
}

function projection(location: string, firstDay: string): [string, string][] {
  return [
    ["projection.enabled", "true"],
    [`projection.${PARTITION}.type`, "date"],
    [`projection.${PARTITION}.format`, "yyyy-MM-dd"],
    [`projection.${PARTITION}.range`, `${firstDay},NOW`],
    ["storage.location.template", `${location}${PARTITION}=\${${PARTITION}}/`],
  ];
}

/** Athena's names are lower-case letters, digits and underscores. */
function sqlName(name: string): string {
  const words =
    name
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  return words.join("_").slice(0, MAX_NAME_LENGTH);
}
