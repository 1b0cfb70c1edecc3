// Most apps draw their list from one JSON request. Read directly, that needs no browser.
import { TpgridError } from "../../engine/errors.ts";
import { learnAndExtract } from "../../engine/records/index.ts";
import type { SourceOffer } from "../types.ts";
import type { PageRequest } from "./gateway.ts";
import { type DataExchange, endpointOf } from "./traffic.ts";

const MAX_OFFER_LENGTH = 2000;
const SHORTEST_SECRET = 8;
const BROWSERS_OWN =
  /^(?:accept.*|content-type|cookie|origin|referer|user-agent|sec-.*|cache-control|pragma|priority)$/;

type Cells = Record<string, unknown>;

/** The records of what the engine takes for the page's list. */
export function recordsOf(html: string, url: string): Cells[] {
  try {
    return learnAndExtract({ html, url }).extraction.records;
  } catch (error) {
    if (error instanceof TpgridError) return [];
    throw error;
  }
}

/**
 * The first request of the endpoint whose answers name every record, and what to tell the user of it.
 * @param secrets A request that holds one is not offered, as the offer is shown and stored.
 */
export function findSource(
  records: Cells[],
  exchanges: DataExchange[],
  secrets: string[],
): { source: SourceOffer; notice: string } | undefined {
  const read = exchanges.map(({ request, json }) => ({ request, endpoint: endpointOf(request), texts: textsIn(json) }));
  for (const names of namingColumns(records)) {
    const first = read.find(({ texts }) => texts.has(names[0] ?? ""));
    const answers = read.filter(({ endpoint }) => endpoint === first?.endpoint);
    if (!first || !names.every((name) => answers.some(({ texts }) => texts.has(name)))) continue;
    const source = offerOf(first.request);
    const written = JSON.stringify(source) ?? "";
    const isShown = (secret: string): boolean =>
      secret.length >= SHORTEST_SECRET && [secret, encodeURIComponent(secret)].some((it) => written.includes(it));
    if (!source || written.length > MAX_OFFER_LENGTH || secrets.some(isShown)) return undefined;
    return { source, notice: describe(source, first.request) };
  }
  return undefined;
}

/** Those whose words tell the records apart. Prices or labels alone may come from a request of their own. */
function namingColumns(records: Cells[]): string[][] {
  const columns = Object.keys(records[0] ?? {}).map((name) => records.map((record) => plain(record[name])));
  return columns.filter(
    (cells) => cells.every((cell) => /\p{L}/u.test(cell)) && new Set(cells).size > Math.max(cells.length / 2, 1),
  );
}

const plain = (value: unknown): string =>
  typeof value === "string" ? value.replace(/<[^<>]*>|\s+/g, "").toLowerCase() : "";

function textsIn(json: string): Set<string> {
  const texts = new Set<string>();
  try {
    JSON.parse(json, (_, value) => void texts.add(plain(value)));
  } catch {
    texts.clear();
  }
  return texts;
}

function offerOf({ url, method, headers, body }: PageRequest): SourceOffer | undefined {
  if (method === "GET") return { url };
  if (method !== "POST") return undefined;
  const [type = "", text] = [headers["content-type"], new TextDecoder().decode(body)];
  // Scripts send JSON under a form's type to spare a preflight.
  if (!/^\s*[[{]/.test(text))
    return !text || type.includes("urlencoded") ? { url, request: { method, ...(text && formOf(text)) } } : undefined;
  try {
    return { url, request: { method, json: JSON.parse(text, exactly) } };
  } catch {
    return undefined;
  }
}

function formOf(text: string): { form: Record<string, string | string[]> } {
  const pairs = new URLSearchParams(text);
  const fields = [...pairs].map(([name, value]) => [name, pairs.getAll(name).length > 1 ? pairs.getAll(name) : value]);
  return { form: Object.fromEntries(fields) };
}

/** An id that lost its last digits would ask for another list. */
function exactly(_: string, value: unknown): unknown {
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) throw new RangeError("The number is too long.");
  return value;
}

function describe({ url, request }: SourceOffer, { headers }: PageRequest): string {
  const body = request && JSON.stringify(request.form ?? request.json);
  const line = request ? `POST ${url}${body ? ` with the ${request.form ? "form" : "body"} ${body}` : ""}` : url;
  const extra = Object.keys(headers).filter((name) => !BROWSERS_OWN.test(name));
  const needs = extra.length > 0 ? ` (it may need the headers ${extra.join(", ")})` : "";
  return `All the records came from one JSON request, which can be read with no browser${needs}: ${line}`;
}
