import { isLegacyEncoding } from "./address.ts";
import { loadUrlEncoder } from "./lazy.cjs";
import { type ParsedPage, resolveLink } from "./page.ts";
import { attribute, closest, descendants, ownText, textOf } from "./query.ts";
import type { Element } from "./tree.ts";

/** How a page is asked for. */
export interface PageRequest {
  url: string;
  /** GET when absent. */
  method?: "GET" | "POST";
  /** `type` is its media type. */
  body?: { type: string; text: string };
}

type Entry = [name: string, value: string];

export const FORM_TYPE = "application/x-www-form-urlencoded";

const BUTTON_TYPE = /^(?:submit|image|button|reset|file)$/;

export function formOf({ document }: ParsedPage, control: Element): Element | undefined {
  const id = attribute(control, "form");
  if (id === undefined) return closest(control, ({ tag }) => tag === "form");
  return document.elements.find((element) => element.tag === "form" && attribute(element, "id") === id);
}

export function isSubmitButton(element: Element): boolean {
  const type = attribute(element, "type")?.toLowerCase();
  if (element.tag === "button") return type !== "button" && type !== "reset";
  return element.tag === "input" && (type === "submit" || type === "image");
}

/** The request that a browser sends for a form, with `values` in place of what its fields of those names hold. */
export function submission(
  page: ParsedPage,
  form: Element,
  values: Readonly<Record<string, string>> = {},
  submitter?: Element,
): PageRequest {
  const setting = (name: string): string | undefined =>
    (submitter && attribute(submitter, `form${name}`)) || attribute(form, name);
  const own = [...fieldsOf(page, form), ...(submitter ? entriesOfButton(submitter) : [])];
  const entries = [...own.filter(([name]) => !Object.hasOwn(values, name)), ...Object.entries(values)];
  const text = encodeEntries(
    entries,
    /utf-?8/i.test(attribute(form, "accept-charset") ?? "") ? "UTF-8" : page.encoding,
  );
  const action = setting("action");
  const url = (action ? resolveLink(page, action) : (page.url ?? "")).replace(/#.*/, "");
  if (setting("method")?.toLowerCase() === "post") return { url, method: "POST", body: { type: FORM_TYPE, text } };
  return { url: `${url.replace(/\?.*/, "")}?${text}` };
}

/** What a form holds as the page comes. */
export function fieldsOf({ document }: ParsedPage, form: Element): Entry[] {
  return descendants(document, form).flatMap((field): Entry[] => {
    const name = attribute(field, "name");
    if (!name || attribute(field, "disabled") !== undefined) return [];
    if (field.tag === "textarea") return [[name, ownText(field)]];
    if (field.tag === "select") return chosenOptions(field, descendants(document, field)).map((value) => [name, value]);
    const type = attribute(field, "type")?.toLowerCase() ?? "";
    if (field.tag !== "input" || BUTTON_TYPE.test(type)) return [];
    if (type !== "checkbox" && type !== "radio") return [[name, attribute(field, "value") ?? ""]];
    return attribute(field, "checked") === undefined ? [] : [[name, attribute(field, "value") ?? "on"]];
  });
}

function chosenOptions(select: Element, inside: readonly Element[]): string[] {
  const options = inside.filter(({ tag }) => tag === "option");
  const selected = options.filter((option) => attribute(option, "selected") !== undefined);
  const single = selected.length > 0 ? selected.slice(-1) : options.slice(0, 1);
  const chosen = attribute(select, "multiple") === undefined ? single : selected;
  return chosen.map((option) => attribute(option, "value") ?? textOf(option));
}

function entriesOfButton(button: Element): Entry[] {
  const name = attribute(button, "name");
  if (!name) return [];
  const isImage = attribute(button, "type")?.toLowerCase() === "image";
  return isImage ? ["x", "y"].map((axis) => [`${name}.${axis}`, "1"]) : [[name, attribute(button, "value") ?? ""]];
}

function encodeEntries(entries: Entry[], encoding: string): string {
  if (!isLegacyEncoding(encoding)) return new URLSearchParams(entries).toString();
  const encode = (text: string): string =>
    loadUrlEncoder().percentEncodeAfterEncoding(encoding, text, ` !"#$%&'()+,/:;<=>?@[\\]^\`{|}~`, true);
  return entries.map((entry) => entry.map(encode).join("=")).join("&");
}
