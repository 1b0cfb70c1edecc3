import type { Provenance } from "../../service/records/publish.ts";
import { sitePrefix, stableId } from "../../store/keys.ts";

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

const PARTITION = "fetched_on";
const MAX_NAME_LENGTH = 200;

const quoted = (text: string): string => `'${text.replace(/[\\']/g, "\\$&").replace(/\p{Cc}/gu, " ")}'`;
const properties = (entries: [string, string][]): string =>
  entries.map(([name, value]) => `  ${quoted(name)} = ${quoted(value)}`).join(",\n");

export interface AthenaSource {
  bucket: string;
  /** Athena looks into the bucket for every day from this one on, empty or not. */
  firstDay: string;
}

/** No two sites share one. A name that Athena cannot spell gets a hash after two underscores, which no plain one has. */
export function athenaName(site: string): string {
  const plain = sqlName(site);
  return plain === site ? `tpgrid_${site}` : `tpgrid_${plain || "site"}__${stableId(site).slice(0, 8)}`;
}

/** The `CREATE EXTERNAL TABLE` for all of a site's published records. Partitions are projected, so none needs loading. */
export function athenaTable(site: string, columns: string[], { bucket, firstDay }: AthenaSource): string {
  const taken = new Set([PARTITION]);
  const named = columns.map((column) => ({ column, name: freeName(sqlName(column) || "column", taken) }));
  const definitions = [...named.map(({ name }) => [name, "string"]), ...Object.entries(PROVENANCE_TYPES)];
  const mappings = named.flatMap(({ column, name }): [string, string][] =>
    name === column ? [] : [[`mapping.${name}`, column]],
  );
  const location = `s3://${bucket}/${sitePrefix("records", site)}`;
  return `CREATE EXTERNAL TABLE \`${athenaName(site)}\` (
${definitions.map(([name, type]) => `  \`${name}\` ${type}`).join(",\n")}
)
PARTITIONED BY (\`${PARTITION}\` string)
ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe'
WITH SERDEPROPERTIES (
${properties([["case.insensitive", "false"], ...mappings])}
)
LOCATION ${quoted(location)}
TBLPROPERTIES (
${properties([
  ["projection.enabled", "true"],
  [`projection.${PARTITION}.type`, "date"],
  [`projection.${PARTITION}.format`, "yyyy-MM-dd"],
  [`projection.${PARTITION}.range`, `${firstDay},NOW`],
  ["storage.location.template", `${location}${PARTITION}=\${${PARTITION}}/`],
])}
);
`;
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

function freeName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}_${number}`;
  taken.add(name);
  return name;
}
