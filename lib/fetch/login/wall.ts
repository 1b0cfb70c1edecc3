import { attribute, type Element, type ParsedPage, resolveLink, textOf } from "../../engine/dom/index.ts";
import { pageOf } from "../html.ts";
import type { Fetched, LoginSettings } from "../types.ts";
import { findLoginForm } from "./form.ts";

/** What an answer says of the session. A page for guests only invites to sign in, and may show other prices. */
export type Standing = "walled" | "invited" | "admitted";

const REFUSING_STATUSES = new Set([401, 403]);
const SIGN_OUT = /(?<![a-z])(?:log|sign)[-_ ]?(?:out|off)|abmelden|d[ée]connexion|cerrar sesi|uitloggen/i;

/** A login page is told where to go back to, so it may have more parameters than its address names. */
export function isLoginPage(address: string | undefined, login: LoginSettings): boolean {
  const [url, own] = [URL.parse(address ?? ""), new URL(login.url)];
  const place = ({ origin, pathname }: URL): string => origin + pathname.replace(/\/$/, "");
  if (!url || place(url) !== place(own)) return false;
  return [...own.searchParams].every(([name, value]) => /\//.test(value) || url.searchParams.get(name) === value);
}

/** @param asked The address that was asked for. */
export function standingOf(asked: string, answer: Fetched, login: LoginSettings): Standing {
  if (REFUSING_STATUSES.has(answer.status) || answer.rendering?.access === "denied") return "walled";
  if (answer.rendering?.access) return "invited";
  const page = pageOf(answer);
  if (page?.document.elements.some(signsOut)) return "admitted";
  if (isLoginPage(answer.url, login) && !isLoginPage(asked, login)) return "walled";
  if (!page) return "admitted";
  if (findLoginForm(page, Object.keys(login.form))) return "walled";
  return page.document.elements.some((element) => leadsToLogin(page, element, login)) ? "invited" : "admitted";
}

/** Whether the answer to a posted form asks for it again. */
export function asksAgain(answer: Fetched, login: LoginSettings): boolean {
  const page = pageOf(answer);
  if (!page || page.document.elements.some(signsOut)) return false;
  return findLoginForm(page, Object.keys(login.form)) !== undefined;
}

export function readAlike(a: Fetched, b: Fetched): boolean {
  const [first, second] = [pageOf(a), pageOf(b)].map((page) => page && textOf(page.document.body));
  return first === second;
}

function signsOut(element: Element): boolean {
  if (element.tag === "form") return SIGN_OUT.test(attribute(element, "action") ?? "");
  if (element.tag !== "a" && element.tag !== "button") return false;
  const text = textOf(element);
  // A wall's own address often says that its visitor was "logged_out", and a headline may say anything.
  return text.length < 30 && SIGN_OUT.test(`${text} ${attribute(element, "href")?.split("?")[0] ?? ""}`);
}

function leadsToLogin(page: ParsedPage, element: Element, login: LoginSettings): boolean {
  const href = element.tag === "a" ? attribute(element, "href") : undefined;
  return href !== undefined && isLoginPage(resolveLink(page, href), login);
}
