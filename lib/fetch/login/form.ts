import { attribute, type Element, isSubmitButton, type ParsedPage, submission } from "../../engine/dom/index.ts";
import { FetchError } from "../errors.ts";
import type { HttpRequest } from "../types.ts";

const CONTROL_TAGS = new Set(["input", "select", "textarea"]);
const TYPED_TYPES = new Set(["text", "email", "password", "tel"]);

const typeOf = (control: Element): string =>
  attribute(control, "type")?.toLowerCase() ?? (control.tag === "input" ? "text" : control.tag);
const nameOf = (control: Element): string => attribute(control, "name") ?? "";

interface LoginForm {
  form: Element;
  controls: Element[];
}

/** The form that asks for these fields. One for signing up asks for them too, and for more. */
export function findLoginForm(page: ParsedPage, names: string[]): LoginForm | undefined {
  const { elements } = page.document;
  const forms = elements
    .filter(({ tag }) => tag === "form")
    .map((form) => ({ form, controls: controlsOf(elements, form) }))
    .filter(({ controls }) => {
      const asked = controls.filter((control) => names.includes(nameOf(control)));
      const hasPassword = asked.some((control) => typeOf(control) === "password");
      return new Set(asked.map(nameOf)).size >= Math.min(names.length, hasPassword ? 2 : names.length);
    });
  return forms.toSorted((a, b) => unanswered(a, names).length - unanswered(b, names).length)[0];
}

function controlsOf(elements: Element[], form: Element): Element[] {
  return elements.filter((element) => {
    if (!CONTROL_TAGS.has(element.tag) || nameOf(element) === "") return false;
    const owner = attribute(element, "form");
    return owner ? owner === attribute(form, "id") : element.index > form.index && element.index < form.end;
  });
}

function unanswered({ controls }: LoginForm, names: string[]): Element[] {
  return controls.filter((control) => TYPED_TYPES.has(typeOf(control)) && !names.includes(nameOf(control)));
}

/** What a browser would post. @throws FetchError where the page has no such form, before any password is tried. */
export function loginRequest(page: ParsedPage | undefined, url: string, values: Record<string, string>): HttpRequest {
  const names = Object.keys(values);
  const found = page && findLoginForm(page, names);
  if (!page || !found)
    throw new FetchError("login-failed", `${url} has no form with ${names.join(" and ")}. ${advice(page)}`);
  // A form that leaves its sending to a script names no method, and a password must never stand in an address.
  const form = { ...found.form, attributes: [{ name: "method", value: "post" }, ...found.form.attributes] };
  const button = page.document.elements.slice(form.index, form.end).find(isSubmitButton);
  const request = submission(page, form, values, button);
  if (request.body) return request;
  throw new FetchError("login-failed", `The form at ${url} would put the password into an address.`);
}

function advice(page: ParsedPage | undefined): string {
  const inputs = page?.document.elements.filter((it) => it.tag === "input" && TYPED_TYPES.has(typeOf(it))) ?? [];
  const names = [...new Set(inputs.map(nameOf))].filter(Boolean).slice(0, 10);
  if (names.length > 0) return `Its fields are ${names.map((name) => JSON.stringify(name.slice(0, 60))).join(", ")}.`;
  return "Where a script makes the form, send the session's cookie or token as a header instead.";
}
