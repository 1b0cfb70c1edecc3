import { BadWrapperError } from "../engine/errors.ts";
import { readWrapper, type Wrapper } from "../engine/records/index.ts";
import { toJson } from "../format/jsonl.ts";
import { readJsonFile, replaceFile } from "./files.ts";
import type { Io } from "./io.ts";

export function loadWrapper(path: string, io: Io): Wrapper {
  try {
    return readWrapper(readJsonFile(path), (warning) => io.warn(path, [warning]));
  } catch (error) {
    throw error instanceof BadWrapperError ? new BadWrapperError(`${path}: ${error.message}`) : error;
  }
}

/** To the file, or to standard output if there is none. */
export async function saveWrapper(wrapper: Wrapper, path: string | undefined, io: Io): Promise<void> {
  const json = `${toJson(wrapper, 2)}\n`;
  if (path === undefined || path === "-") await io.print(json);
  else replaceFile(path, json);
}

export function columnNames(wrapper: Wrapper): string {
  return wrapper.columns.map(({ name }) => name).join(", ");
}
