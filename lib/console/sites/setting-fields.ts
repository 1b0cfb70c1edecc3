// The settings form as data: how each setting reads as text, and what a changed text asks of the site.
import type { Site } from "../../api/types.ts";
import { faultIn } from "../api/client.ts";
import { READY_MADE, schemaIn } from "../columns/schema-field.tsx";
import type { Fields } from "../ui/forms.tsx";
import { namesIn, webAddress } from "../ui/words.ts";

export interface Setting {
  /** As the API names it in a fault. */
  name: string;
  label: string;
  hint?: string;
  placeholder?: string;
  /** A line of text by default. */
  control?: "number" | "lines" | Record<string, string>;
  suggestions?: string[];
  text: string;
  /** Its part of a merge patch. It gets every field, since some go together. */
  patch(text: string | undefined, fields: Fields): object;
}

type Plain = Omit<Setting, "name" | "label" | "text" | "patch">;

const SCHEDULES = ["hourly", "every 6 hours", "daily", "weekly", "0 6 * * 1-5"];
const REPAIRS = { "": "Use a confident repair at once", review: "Always wait for my approval" };
const WHEN = { "": "Of new records", changed: "Of new and changed records", always: "Of all records, in every run" };
const SECRETS = "A secret is given by reference, as in {env:NAME} or {ssm:/path}.";

const listed = (value: string | string[] | undefined): string => [value ?? []].flat().join(", ");

/** Rules are more than a line of names can show. */
function schemaText(schema: Site["schema"]): string | undefined {
  return [schema ?? []].flat().every((column) => typeof column === "string") ? listed(schema as string[]) : undefined;
}

function pairsText(pairs: Record<string, unknown> = {}, sign: string): string {
  return Object.entries(pairs)
    .flatMap(([name, values]) => [values].flat().map((value) => name + sign + value))
    .join("\n");
}

function linesIn(field: string, text = "", sign: string): [name: string, value: string][] {
  return text.split("\n").flatMap((line): [string, string][] => {
    const at = line.indexOf(sign);
    if (line.trim() === "") return [];
    if (at < 1) throw faultIn(field, `must have a name, ${sign} and a value on each line`);
    return [[line.slice(0, at).trim(), line.slice(at + 1).trim()]];
  });
}

function pairsIn(field: string, text: string | undefined, sign: string): Record<string, string> {
  return Object.fromEntries(linesIn(field, text, sign));
}

/** A name on several lines is sent several times. */
function formIn(text: string): Record<string, string | string[]> {
  const form = new Map<string, string | string[]>();
  for (const [name, value] of linesIn("request", text, "=")) {
    const before = form.get(name);
    form.set(name, before === undefined ? value : [before, value].flat());
  }
  return Object.fromEntries(form);
}

export function settingsOf(site: Site): Record<string, Setting[]> {
  const setting = (
    name: keyof Site,
    label: string,
    rest: Plain = {},
    read: (text: string) => unknown = String,
  ): Setting => ({
    name,
    label,
    text: listed(site[name] as string),
    patch: (text) => ({ [name]: text === undefined ? null : read(text) }),
    ...rest,
  });
  const number = (name: keyof Site, label: string, placeholder: string): Setting =>
    setting(name, label, { control: "number", placeholder }, Number);
  const schema = schemaText(site.schema);
  return {
    Fetching: [
      {
        name: "url",
        label: "Addresses",
        control: "lines",
        hint: "One on each line. {page} stands for the page number.",
        text: [site.url ?? []].flat().join("\n"),
        patch(text) {
          const urls = text?.split(/\s+/).map(webAddress);
          return { url: urls?.length === 1 ? urls[0] : (urls ?? null) };
        },
      },
      setting("schedule", "Schedule", {
        suggestions: SCHEDULES,
        hint: "Such as “every 6 hours”, or a cron expression.",
      }),
      setting("timeZone", "Time zone", { placeholder: "UTC", suggestions: Intl.supportedValuesOf("timeZone") }),
      number("maxPages", "Pages a run, at most", "50"),
      number("delayMs", "Milliseconds between two requests", "1000"),
      {
        ...setting("repair", "When the layout drifts", { control: REPAIRS }),
        text: site.repair === "review" ? "review" : "",
      },
    ],
    "Further pages and forms": pagingSettings(site),
    Records: [
      {
        name: "schema",
        label: "The columns that you want",
        hint: `Names, or one of ${READY_MADE.join(", ")}. Changing this replaces the present columns and their rules.`,
        placeholder: schema === undefined || site.wrapper ? listed(site.status.columns) : "All that the page has",
        suggestions: READY_MADE,
        text: schema ?? "",
        patch: (text) => ({ schema: schemaIn(text) ?? null, wrapper: null }),
      },
      setting("key", "Columns that identify a record", { placeholder: listed(site.status.key) }, namesIn),
      setting("ignore", "Columns whose changes do not count", {}, namesIn),
      {
        ...setting(
          "appendOnly",
          "Records that leave the list",
          { control: { "": "Are removed", true: "Are kept" } },
          Boolean,
        ),
        text: site.appendOnly ? "true" : "",
      },
      setting("dataset", "Dataset", { hint: "Sites with the same columns and the same name here fill one table." }),
      setting("locale", "How it writes numbers and dates", { placeholder: "de-DE" }),
      setting("currency", "Currency of prices that name none", { placeholder: "EUR" }),
    ],
    "Detail pages and files": linkSettings(site),
    "Login and browser": [
      ...accessSettings(site),
      setting("proxy", "Proxy", { placeholder: "http://user:{env:PROXY_PASSWORD}@host:3128" }),
    ],
  };
}

function pagingSettings({ next, request, urlsFrom, skipFailing }: Site): Setting[] {
  const mapped = urlsFrom && "sitemap" in urlsFrom ? urlsFrom : undefined;
  const map = (_: unknown, { urlsFrom: sitemap, "urlsFrom.match": match }: Fields): object => {
    if (match && !sitemap) throw faultIn("urlsFrom.match", "needs a sitemap");
    return { urlsFrom: sitemap ? { sitemap: webAddress(sitemap), match } : null };
  };
  return [
    {
      name: "next",
      label: "Selector of the next page's link",
      placeholder: "Found by itself",
      text: next ?? "",
      patch: (text) => ({ next: text ?? null }),
    },
    {
      name: "request",
      label: "Form to send to the addresses",
      control: "lines",
      placeholder: "query=bicycle\npage={page}",
      text: pairsText(request?.form, "="),
      patch: (text) => ({ request: text ? { method: request?.method, form: formIn(text) } : null }),
    },
    {
      name: "urlsFrom",
      label: "Sitemap that lists the addresses",
      text: mapped?.sitemap ?? "",
      patch: map,
    },
    {
      name: "urlsFrom.match",
      label: "Only its addresses that match",
      placeholder: "/category/*",
      text: mapped?.match ?? "",
      patch: map,
    },
    {
      name: "skipFailing",
      label: "When one of several addresses fails",
      control: {
        "": "Skip it only if a sitemap or another site lists them",
        false: "The run fails",
        true: "Skip it, and keep its records",
      },
      text: String(skipFailing ?? ""),
      patch: (text) => ({ skipFailing: text ? text === "true" : null }),
    },
  ];
}

function linkSettings({ follow, download, status }: Site): Setting[] {
  const patch = (_: unknown, fields: Fields): object => {
    const [column, when = null, schema] = ["column", "when", "schema"].map((part) => fields[`follow.${part}`]);
    if (!column) return { follow: null };
    const restates = column !== follow?.column || (schema ?? "") !== (schemaText(follow?.schema) ?? "");
    return { follow: { column, when, ...(restates && { schema: schemaIn(schema) ?? null, wrapper: null }) } };
  };
  const limits = typeof download === "object" && !Array.isArray(download) ? download : undefined;
  return [
    {
      name: "follow.column",
      label: "Column whose pages are read",
      suggestions: status.columns,
      text: follow?.column ?? "",
      patch,
    },
    {
      name: "follow.schema",
      label: "Columns to take from them",
      placeholder: listed(status.details?.columns) || "All that they have",
      suggestions: READY_MADE,
      text: schemaText(follow?.schema) ?? "",
      patch,
    },
    {
      name: "follow.when",
      label: "Fetch the pages",
      control: WHEN,
      text: follow?.when === "new" ? "" : (follow?.when ?? ""),
      patch,
    },
    {
      name: "download",
      label: "Columns whose files are kept",
      text: listed(limits?.columns ?? (download as string[])),
      patch: (text) => ({ download: text === undefined ? null : limits ? { columns: namesIn(text) } : namesIn(text) }),
    },
  ];
}

function accessSettings({ login, render, headers }: Site): Setting[] {
  const signIn = (_: unknown, { "login.url": url, "login.form": form }: Fields): object => ({
    login: url || form ? { url: url ? webAddress(url) : "", form: pairsIn("login.form", form, "=") } : null,
  });
  const options = typeof render === "object" ? render : {};
  const selector = typeof options.click === "string" ? options.click : "";
  const browse = (_: unknown, { render: mode, "render.waitFor": waitFor, "render.click": click }: Fields): object => ({
    render: mode ? { waitFor: waitFor ?? null, click: click ?? (mode === "click" || null) } : null,
  });
  return [
    { name: "login.url", label: "Address of the login form", text: login?.url ?? "", patch: signIn },
    {
      name: "login.form",
      label: "What to type into it",
      control: "lines",
      placeholder: "email=me@example.com\npassword={env:SHOP_PASSWORD}",
      hint: `Each field's name and value, one on each line. ${SECRETS}`,
      text: pairsText(login?.form, "="),
      patch: signIn,
    },
    {
      name: "render",
      label: "Browser",
      control: { "": "Off", scroll: "Run the page's scripts, and scroll", click: "The same, and click “Load more”" },
      text: render ? (options.click ? "click" : "scroll") : "",
      patch: browse,
    },
    { name: "render.waitFor", label: "Selector to wait for", text: options.waitFor ?? "", patch: browse },
    { name: "render.click", label: "Selector to click for more", text: selector, patch: browse },
    {
      name: "headers",
      label: "Headers",
      control: "lines",
      placeholder: "Authorization: Bearer {env:SHOP_TOKEN}",
      text: pairsText(headers, ": "),
      patch(text) {
        const gone = Object.keys(headers ?? {}).map((name) => [name, null]);
        return {
          headers: text === undefined ? null : { ...Object.fromEntries(gone), ...pairsIn("headers", text, ":") },
        };
      },
    },
  ];
}
