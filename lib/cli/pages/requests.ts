// How a command asks for the URLs that it is given: what a site's `request` and `firstPage` say.
import { type Command, InvalidArgumentError, Option } from "commander";
import { PAGE_PLACEHOLDER, type RequestSettings, type StartSettings } from "../../crawl/start.ts";
import { repeated, wholeNumber } from "../arguments.ts";
import { UsageError } from "../errors.ts";
import { type BrowserOptions, renderSetting } from "./fetching.ts";

export interface RequestOptions {
  form?: string[];
  jsonBody?: unknown;
  method?: RequestSettings["method"];
  firstPage?: number;
}

/** A string, or a placeholder that stands where a number would. */
const BARE_PLACEHOLDER = /"(?:[^"\\]|\\.)*"|\{page\}/g;

function jsonBody(text: string): unknown {
  try {
    const value: unknown = JSON.parse(
      text.replace(BARE_PLACEHOLDER, (found) => (found === PAGE_PLACEHOLDER ? `"${found}"` : found)),
    );
    if (typeof value === "object" && value !== null) return value;
  } catch {
    // The advice below serves for any fault.
  }
  throw new InvalidArgumentError(`Give a JSON object or list, such as '{"q":"lamp","page":{page}}'.`);
}

export function withRequestOptions(command: Command): Command {
  return command
    .option(
      "--form <key=value>",
      "post this field, in which {page} stands for the page number; may be repeated",
      repeated,
    )
    .addOption(new Option("--json-body <json>", "post this JSON").argParser(jsonBody).conflicts("form"))
    .addOption(new Option("--method <method>", "GET sends --form as the query").choices(["GET", "POST"]))
    .option("--first-page <n>", "the first number for {page}", wholeNumber);
}

export function startSettings(options: RequestOptions & BrowserOptions): StartSettings {
  const { form, jsonBody: json, method, firstPage } = options;
  if (json !== undefined && method === "GET") throw new UsageError("--json-body needs the method POST.");
  const isPlain = !form && json === undefined && !method;
  return {
    firstPage,
    render: renderSetting(options),
    request: isPlain ? undefined : { method: method ?? "POST", form: form && readFields(form), json },
  };
}

/** A key that is given twice is sent twice, as a form's checkboxes are. */
function readFields(texts: string[]): RequestSettings["form"] {
  const fields = new Map<string, string | string[]>();
  for (const text of texts) {
    const [key, value] = text.split(/=(.*)/s);
    if (!key || value === undefined) throw new UsageError("--form takes KEY=VALUE.");
    const earlier = fields.get(key);
    fields.set(key, earlier === undefined ? value : [earlier, value].flat());
  }
  return Object.fromEntries(fields);
}
