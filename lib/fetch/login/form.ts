import { attribute, type Element, type ParsedPage, resolveLink } from "../../engine/dom/index.ts";
import { FetchError } from "../errors.ts";
import type { HttpRequest } from "../types.ts";

const CONTROL_TAGS = new Set(["input", "select", "textarea", "button"]);
const TYPED_TYPES = new Set(["text", "email", "password", "tel"]);

const typeOf = (control: Element): string =>
  attribute(control, "type")?.toLowerCase() ?? (control.tag === "button" ? "submit" : "text");
const nameOf = (control: Element): string => attribute(control, "name") ?? "";

export interface LoginForm {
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
  if (!found) throw new FetchError("login-failed", `${url} has no form with ${names.join(" and ")}. ${advice(page)}`);
  const { form, controls } = found;
  const submitter = controls.find((control) => typeOf(control) === "submit");
  const carried = controls
    .filter((control) => !names.includes(nameOf(control)) && attribute(control, "disabled") === undefined)
    .filter(
      (control) => control === submitter || typeOf(control) === "hidden" || attribute(control, "checked") !== undefined,
    )
    .map((control) => [nameOf(control), attribute(control, "value") ?? ""]);
  const text = new URLSearchParams([...carried, ...Object.entries(values)]).toString();
  const action = attribute(form, "action");
  return {
    url: (action && resolveLink(page, action)) || url,
    method: "POST",
    body: { type: "application/x-www-form-urlencoded", text },
  };
}

function advice(page: ParsedPage | undefined): string {
  const inputs = page?.document.elements.filter((it) => it.tag === "input" && TYPED_TYPES.has(typeOf(it))) ?? [];
  const names = [...new Set(inputs.map(nameOf))].filter(Boolean).slice(0, 10);
  if (names.length > 0) return `Its fields are ${names.map((name) => JSON.stringify(name.slice(0, 60))).join(", ")}.`;
  return "Where a script makes the form, send the session's cookie or token as a header instead.";
}
