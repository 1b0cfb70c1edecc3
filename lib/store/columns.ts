// A column stays the same column when it is renamed. It is known by the first name that it had, so names under any
// wrapper version can be translated into those of any other.

export interface ColumnSet {
  columns: string[];
  /** Of each column that now goes by another. */
  firstNames?: Record<string, string>;
  /** The first names of the columns that a person has taken out. */
  dropped?: string[];
}

export function firstName({ firstNames = {} }: ColumnSet, name: string): string {
  return (Object.hasOwn(firstNames, name) && firstNames[name]) || name;
}

/** The stack and a sites file go on saying a column's first name after it was renamed. */
export function presentName(set: ColumnSet, name: string): string {
  return set.columns.includes(name) ? name : (set.columns.find((column) => firstName(set, column) === name) ?? name);
}

/** From each name in one set to the same column's name in another. One that the other lacks has no entry. */
export function translation(from: ColumnSet, to: ColumnSet): Map<string, string> {
  const names = new Map(to.columns.map((name) => [firstName(to, name), name]));
  return new Map(
    from.columns.flatMap((name) => {
      const next = names.get(firstName(from, name));
      return next === undefined ? [] : [[name, next]];
    }),
  );
}

/** As `translation`, but a column that `to` merely lacks keeps its name, so that its values are not lost. */
export function projection(from: ColumnSet, to: ColumnSet): Map<string, string> {
  const names = translation(from, to);
  const isKept = (name: string): boolean => !to.columns.includes(name) && !to.dropped?.includes(firstName(from, name));
  return new Map(
    from.columns.flatMap((name) => (names.has(name) || isKept(name) ? [[name, names.get(name) ?? name]] : [])),
  );
}

export interface ColumnChange {
  /** From old name to new. */
  renames?: Record<string, string>;
  /** Whether the columns that are gone were taken out on purpose. */
  drops?: boolean;
}

/** The set that follows another. `version` tells a new column from an older one that first had its name. */
export function succeed(before: ColumnSet, columns: string[], version: number, change: ColumnChange = {}): ColumnSet {
  const renames = new Map(Object.entries(change.renames ?? {}));
  const inherited = new Map(before.columns.map((name) => [renames.get(name) ?? name, firstName(before, name)]));
  for (const [name, next] of renames) inherited.set(next, firstName(before, name));
  const taken = new Set(columns.map((name) => inherited.get(name)));
  const firsts = new Map(
    columns.map((name) => [name, inherited.get(name) ?? (taken.has(name) ? `${name}#${version}` : name)]),
  );
  const present = new Set(firsts.values());
  const former = change.drops ? before.columns.map((name) => firstName(before, name)) : [];
  return {
    columns,
    firstNames: Object.fromEntries([...firsts].filter(([name, first]) => name !== first)),
    dropped: [...(before.dropped ?? []), ...former].filter((first) => !present.has(first)),
  };
}
