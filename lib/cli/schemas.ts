import { Option } from "commander";
import { BadSchemaError } from "../engine/errors.ts";
import { isSchemaName, readSchema, type Schema, type TableSchema } from "../engine/records/index.ts";
import { names } from "./arguments.ts";
import { readJsonFile } from "./files.ts";

export function schemaOption(): Option {
  return new Option(
    "-s, --schema <columns>",
    "the columns to give: names parted by commas, a .json file, or product, job, property, event or article",
  );
}

/** The value of `--schema`. A file is known by its name alone, so that what lies in the folder changes nothing. */
export function loadSchema(argument: string): Schema {
  if (isSchemaName(argument)) return argument;
  const singular = argument.toLowerCase().replace(/ies$/, "y").replace(/s$/, "");
  if (argument.endsWith("s") && isSchemaName(singular))
    throw new BadSchemaError(
      `The ready-made schema is called ${singular}. For one column of that name, write "${argument},".`,
    );
  const isFile = /\.(?:json|ya?ml|txt|csv)$|^\.{0,2}[/\\]/i.test(argument);
  try {
    const schema = isFile ? readJsonFile(argument) : /^\s*[[{]/.test(argument) ? JSON.parse(argument) : names(argument);
    readSchema(schema);
    return schema;
  } catch (error) {
    if (error instanceof SyntaxError) throw new BadSchemaError(`The schema is not JSON: ${error.message}.`);
    throw error instanceof BadSchemaError && isFile ? new BadSchemaError(`${argument}: ${error.message}`) : error;
  }
}

/** @throws BadSchemaError where the key is not among the columns. */
export function withKey(schema: Schema, key: string[]): TableSchema {
  return readSchema({ ...readSchema(schema), key });
}
