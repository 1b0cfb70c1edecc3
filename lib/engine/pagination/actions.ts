// The request that a button, or a link with no address, stands for.
import { encodeQuery } from "../dom/address.ts";
import { fieldsOf, formOf, isSubmitButton, type PageRequest, submission } from "../dom/forms.ts";
import { type ParsedPage, resolveLink } from "../dom/page.ts";
import { attribute } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { looksPaged } from "./addresses.ts";
import { advanced, OFFSET_PARAMETER, PAGE_PARAMETER, withParameter } from "./parameters.ts";
import type { Trail } from "./types.ts";

const POSTBACK = /(?:__doPostBack|WebForm_PostBackOptions)\(\s*\\?["']([^"'\\]*)\\?["']\s*,\s*\\?["']([^"'\\]*)/;
const ADDRESS = /^(?:https?:\/\/|\.{0,2}\/|\?|[\w./-]+\?\w)[^\s{}]*$/;
const ADDRESS_ATTRIBUTE =
  /^(?:data-)?hx-get$|^data-.*(?:url|uri|href|link|src|next|endpoint|path|ajax|more|action|remote)/;
const QUOTED = /(["'])([^"']+)\1(?!\s*\+)/g;
/** A call with a page's number, or an assignment of it. */
const SCRIPTED_NUMBER = /[(=]\s*["']?(\d{1,6})["']?\s*[);,]/;
const PAGE_FIELD = /page_?(?:no|nr|num(?:ber)?|index)?$/i;

export function requestOf(page: ParsedPage, control: Element, trail: Trail): PageRequest | undefined {
  const script = `${attribute(control, "onclick") ?? ""} ${/^\s*javascript:.*/is.exec(attribute(control, "href") ?? "") ?? ""}`;
  const address =
    addressIn(control) ??
    [...script.matchAll(QUOTED)].map(([, , text = ""]) => text).find((text) => ADDRESS.test(text) && looksPaged(text));
  const [, target, argument = ""] = POSTBACK.exec(script.replaceAll("%20", " ")) ?? [];
  const form = formOf(page, control);
  if (target === undefined && address) return withPosition(requestTo(page, address), control, trail);
  // A submit button's script only validates.
  if (form && isSubmitButton(control) && (attribute(control, "name") || !script.trim()))
    return submitted(page, form, control, trail);
  if (target !== undefined) return form && submission(page, form, { __EVENTTARGET: target, __EVENTARGUMENT: argument });
  const [, number] = SCRIPTED_NUMBER.exec(script) ?? [];
  return number === undefined ? undefined : withPageField(page, form, number);
}

/** The address in an attribute, such as `data-url` or `hx-get`. */
export function addressIn({ attributes }: Element, name = ADDRESS_ATTRIBUTE): string | undefined {
  return attributes.find((one) => name.test(one.name) && ADDRESS.test(one.value.trim()))?.value.trim();
}

export function requestTo(page: ParsedPage, address: string): PageRequest {
  return { url: resolveLink(page, encodeQuery(address, page.encoding)).replace(/#.*/, "") };
}

/** A button may keep the endpoint in one attribute, and the place in the list in another. */
function withPosition(request: PageRequest, { attributes }: Element, trail: Trail): PageRequest {
  if (looksPaged(request.url)) return request;
  for (const { name, value } of attributes) {
    const [, word] = /^data-(?:(?:next|current)-?)?(paged?|offset|skip|cursor|after)$/.exec(name) ?? [];
    if (!word || !value) continue;
    // Its number is this page's on some sites, and the next one's on others.
    return withParameter(request, word, word.startsWith("page") ? Math.max(Number(value) || 0, trail.page + 1) : value);
  }
  return request;
}

/** Where a button with no name would only send this page's number again, a script raises that first. */
function submitted(page: ParsedPage, form: Element, button: Element, trail: Trail): PageRequest {
  const request = submission(page, form, {}, button);
  const isStuck =
    !attribute(button, "name") &&
    fieldsOf(page, form).some(([name, value]) => PAGE_PARAMETER.test(name) && Number(value) === trail.page);
  return (isStuck && advanced({ ...trail, request }, 0)) || request;
}

/** As `goToPage(3)` does: it puts the number into a form's field, and sends the form. */
function withPageField(page: ParsedPage, own: Element | undefined, number: string): PageRequest | undefined {
  for (const form of own ? [own] : page.document.elements.filter(({ tag }) => tag === "form")) {
    const isPosition = (name: string): boolean =>
      (PAGE_FIELD.test(name) && !/per_?page/i.test(name)) || OFFSET_PARAMETER.test(name);
    const [name] = fieldsOf(page, form).find(([one, value]) => isPosition(one) && /^\d*$/.test(value)) ?? [];
    if (name) return submission(page, form, { [name]: number });
  }
  return undefined;
}
