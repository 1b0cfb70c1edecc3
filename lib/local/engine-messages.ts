// What passes between `EngineThreads` and its threads.
import { setImmediate as letOthersRun } from "node:timers/promises";
import { deserialize, serialize } from "node:v8";
import type { Page } from "../engine/dom/index.ts";
import * as errors from "../engine/errors.ts";
import { isObject } from "../engine/json.ts";
import type { TaskName } from "../service/engine.ts";
import { batches } from "../store/table.ts";

/** The page comes with every call, so a thread is free to forget its tree. */
export interface SentPage {
  id: number;
  opened: Page;
  fetchedAt?: string;
}

/** With no task, the answer is the facts of the one page that is given. */
export interface Call {
  task?: TaskName;
  given: unknown[];
}

/** A long list that was taken out of a result, to be read a slice at a time. */
interface SlicedList {
  path: string[];
  slices: Uint8Array[];
}

export type Answer = { value: unknown; lists: SlicedList[] } | { error: unknown; fields: object };

const LARGE_BYTES = 2 ** 20;
const SLICE_LENGTH = 2000;
const LIST_DEPTH = 2;

export function isLarge(pages: Page[]): boolean {
  return pages.reduce((bytes, { html }) => bytes + html.length, 0) > LARGE_BYTES;
}

/** Reading the 100,000 records of a large page in one go would hold the main thread for a long time. */
export function answerWith(result: unknown): Answer {
  const lists: SlicedList[] = [];
  const withoutLongLists = (value: unknown, path: string[]): unknown => {
    if (!isObject(value) || Object.getPrototypeOf(value) !== Object.prototype || path.length === LIST_DEPTH)
      return value;
    const entries = Object.entries(value).map(([name, field]) => {
      if (!Array.isArray(field) || field.length <= SLICE_LENGTH)
        return [name, withoutLongLists(field, [...path, name])];
      lists.push({ path: [...path, name], slices: Array.from(batches(field, SLICE_LENGTH), serialize) });
      return [name, []];
    });
    return Object.fromEntries(entries);
  };
  return { value: withoutLongLists(result, []), lists };
}

/** A copy of an error keeps its message and stack, but neither its class nor its fields. */
export function failWith(error: unknown): Answer {
  return { error, fields: error instanceof errors.TpgridError ? { ...error } : {} };
}

export async function readAnswer(answer: Answer): Promise<unknown> {
  if ("error" in answer) throw revived(answer.error, answer.fields);
  for (const { path, slices } of answer.lists) {
    const list = path.reduce((value, name) => Reflect.get(value as object, name), answer.value) as unknown[];
    for (const slice of slices) {
      list.push(...(deserialize(slice) as unknown[]));
      await letOthersRun();
    }
  }
  return answer.value;
}

function revived(error: unknown, fields: object): unknown {
  if (!("name" in fields)) return error;
  const kind = Reflect.get(errors, String(fields.name)) ?? errors.TpgridError;
  return Object.assign(Object.setPrototypeOf(error, kind.prototype), fields);
}
