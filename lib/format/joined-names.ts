// The names of the columns that following a link adds to a list's.

/** From each detail column to its name in the joined record. Where both pages have a name, the list keeps it. */
export function detailNames(listColumns: string[], detailColumns: string[]): Map<string, string> {
  const taken = new Set([...listColumns, ...detailColumns]);
  return new Map(
    detailColumns.map((name) => [name, listColumns.includes(name) ? free(`detail_${name}`, taken) : name]),
  );
}

/** The columns that say where a link column's files are, and what their checksums are. */
export function fileNames(column: string, columns: string[]): { file: string; sha256: string } {
  const taken = new Set(columns);
  return { file: free(`${column}_file`, taken), sha256: free(`${column}_sha256`, taken) };
}

function free(wanted: string, taken: Set<string>): string {
  let name = wanted;
  while (taken.has(name)) name += "_";
  taken.add(name);
  return name;
}
