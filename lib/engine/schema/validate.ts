import { BadSchemaError, BadWrapperError } from "../errors.ts";
import { isObject } from "../json.ts";
import { type Fault, findFaults, quote } from "./faults.ts";
import { isSchemaName, READY_MADE } from "./ready-made.ts";
import { bindRules, checkReferences, checkRules, rulesOf } from "./rules.ts";
import { schemaShape, wrapperShapes } from "./shapes.ts";
import { type Slot, type TableSchema, WRAPPER_FORMAT, WRAPPER_VERSION, type Wrapper } from "./types.ts";

/** Of arrays and objects: each level of a template takes two. */
const DEEPEST_JSON = 204;

const passed = new WeakMap<object, string>();

/**
 * Checks a schema in any of its forms, and gives it in full.
 * @throws BadSchemaError naming the first fault.
 */
export function readSchema(value: unknown): TableSchema {
  if (isSchemaName(value)) return readSchema(READY_MADE[value]);
  const full = Array.isArray(value) ? { columns: value } : value;
  if (!isObject(full)) {
    const names = Object.keys(READY_MADE).join(", ");
    throw new BadSchemaError(`A schema is one of ${names}, a list of column names, or an object with "columns".`);
  }
  const schema = { ...full, columns: withRules(full.columns) };
  const [fault] = findFaults(schemaShape, schema);
  if (fault) throw new BadSchemaError(`The schema's ${fault.message}.`);
  checkRules(schema as TableSchema, BadSchemaError);
  return schema as TableSchema;
}

/** A bare name stands for a rule that says no more. */
function withRules(columns: unknown): unknown {
  return Array.isArray(columns) ? columns.map((name) => (typeof name === "string" ? { name } : name)) : columns;
}

/**
 * Checks that parsed JSON is a wrapper that this version can use, and fills in what one written by hand leaves out.
 * `warn` hears of unknown keys in format 1, which are ignored.
 * @throws BadWrapperError naming the first fault.
 */
export function readWrapper(value: unknown, warn?: (warning: string) => void): Wrapper {
  if (!isObject(value) || value.format !== WRAPPER_FORMAT) {
    throw new BadWrapperError(
      `This is not a tpgrid wrapper: it is not a JSON object with "format": "${WRAPPER_FORMAT}".`,
    );
  }
  const { version } = value;
  if (version !== 1 && version !== WRAPPER_VERSION) {
    const found = JSON.stringify(version)?.slice(0, 40) ?? "missing";
    const advice = typeof version === "number" ? "A later version needs a later tpgrid" : "It must be a number";
    throw new BadWrapperError(
      `The wrapper's version is ${found}, and this tpgrid reads versions 1 and ${WRAPPER_VERSION}. ${advice}.`,
    );
  }
  if (isDeeperThan(DEEPEST_JSON, value.records))
    throw new BadWrapperError("The wrapper's template nests more than 100 deep.");
  const full = version === 1 ? value : withDefaults(value);
  const faults = faultsOf(value, () => findFaults(wrapperShapes[version], full));
  const fatal = faults.find(({ unknown }) => version > 1 || !unknown);
  if (fatal) throw new BadWrapperError(`The wrapper's ${fatal.message}.`);
  for (const { message } of faults) warn?.(`The wrapper's ${message} in format 1, and ignored.`);
  const wrapper = withoutUnknownKeys(full, faults) as Wrapper;
  checkLocator(wrapper);
  checkRules({ ...wrapper, columns: rulesOf(wrapper) }, BadWrapperError);
  checkReferences({ ...wrapper, columns: rulesOf(wrapper) });
  return bindRules(wrapper);
}

/** A wrapper is used on page after page. Its owner may change it, so its JSON tells whether it is still the one that passed. */
function faultsOf(wrapper: object, check: () => Fault[]): Fault[] {
  if (passed.has(wrapper) && passed.get(wrapper) === JSON.stringify(wrapper)) return [];
  const faults = check();
  if (faults.length === 0) passed.set(wrapper, JSON.stringify(wrapper));
  return faults;
}

function withDefaults(wrapper: Record<string, unknown>): object {
  const { records, fields = [] } = wrapper;
  const isSelector = isObject(records) && records.css !== undefined;
  return {
    ...wrapper,
    columns: withRules(wrapper.columns),
    fields,
    records: isSelector ? { kind: "markup", parents: [], template: [], ...records } : records,
  };
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}

function withoutUnknownKeys(wrapper: object, faults: readonly Fault[]): object {
  const copy = faults.length > 0 ? structuredClone(wrapper) : wrapper;
  for (const { path, keys } of faults.flatMap(({ unknown }) => unknown ?? [])) {
    const owner = path.reduce<object>((outer, key) => Reflect.get(outer, key), copy);
    for (const key of keys) Reflect.deleteProperty(owner, key);
  }
  return copy;
}

function checkLocator({ columns, hidden = [], fields, records }: Wrapper): void {
  const ids = fields.map(({ id }) => id);
  const known = new Set(ids);
  const refuse = (fault: string): never => {
    throw new BadWrapperError(`The wrapper's ${fault}.`);
  };
  const checkId = (id: string | undefined, place: string): void => {
    if (id !== undefined && !known.has(id)) refuse(`${place} must be the id of one of its fields, not ${quote(id)}`);
  };
  const checkSlots = (slots: readonly Slot[], place: string): void => {
    for (const [n, slot] of slots.entries()) {
      for (const source of ["text", "link", "image"] as const) checkId(slot[source], `${place}[${n}].${source}`);
      checkSlots(slot.children ?? [], `${place}[${n}].children`);
    }
  };
  if (known.size < ids.length)
    refuse(`fields[${ids.findIndex((id, n) => ids.indexOf(id) < n)}].id must be an id of its own`);
  for (const [place, list] of Object.entries({ columns, hidden }))
    for (const [n, column] of list.entries())
      for (const [m, id] of column.fields?.entries() ?? []) checkId(id, `${place}[${n}].fields[${m}]`);
  if (records.kind === "item") for (const id of Object.keys(records.places)) checkId(id, "records.places");
  if (records.kind !== "markup") return;
  for (const key of ["parents", "template"] as const)
    if (records.css === undefined && records[key].length === 0)
      refuse(`records.${key} must be a list that is not empty`);
  checkSlots(records.template, "records.template");
  checkSlots(records.variants ?? [], "records.variants");
  for (const [n, { field }] of records.headings?.entries() ?? []) checkId(field, `records.headings[${n}].field`);
}
