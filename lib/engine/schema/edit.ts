import { BadWrapperError } from "../errors.ts";
import type { Column, Wrapper, WrapperEdits } from "./types.ts";
import { readWrapper } from "./validate.ts";

/**
 * A copy of a wrapper with columns renamed, dropped or moved. Dropped fields are still read, for drift to be judged by.
 * @throws BadWrapperError
 */
export function editWrapper(wrapper: Wrapper, { rename = {}, drop = [], order = [] }: WrapperEdits): Wrapper {
  readWrapper(wrapper);
  const renames = new Map(Object.entries(rename));
  const nameOf = ({ name }: Column): string => renames.get(name) ?? name;
  const byOldName = (name: string): Column | undefined => wrapper.columns.find((column) => column.name === name);
  const byNewName = (name: string): Column | undefined => wrapper.columns.find((column) => nameOf(column) === name);
  const unknown = (name: string): never => {
    const names = wrapper.columns.map((column) => column.name).join(", ");
    throw new BadWrapperError(`The wrapper has no column ${JSON.stringify(name)}. It has: ${names}.`);
  };
  for (const name of renames.keys()) if (!byOldName(name)) unknown(name);
  const dropped = new Set(drop.map((name) => byOldName(name) ?? byNewName(name) ?? unknown(name)));
  const kept = wrapper.columns.filter((column) => !dropped.has(column));
  const first = order.map((name) => kept.find((column) => nameOf(column) === name) ?? byOldName(name) ?? unknown(name));
  const ordered = [...new Set([...first, ...kept])].filter((column) => !dropped.has(column));
  const columns = ordered.map((column) => ({ ...column, name: nameOf(column) }));
  return readWrapper({ ...wrapper, columns });
}
