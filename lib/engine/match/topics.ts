import { tokensOf } from "../dom/class-tokens.ts";
import { textIn } from "../dom/content.ts";
import { readMetadata } from "../dom/metadata.ts";
import { mean, share } from "../model/statistics.ts";
import type { Reading } from "../schema/types.ts";
import { JOB_TITLE, type Topic } from "./meanings.ts";
import type { Described, Description } from "./types.ts";
import { ramp } from "./values.ts";
import { fold, lexicons, wordsIn } from "./words.ts";

/** Any two signs settle what a page lists. */
export function topicsOf({ page, records }: Reading, fields: readonly Described[]): Description["topics"] {
  const { title = "", linkedData } = readMetadata(page);
  const heading = page.document.elements.find(({ tag }) => tag === "h1");
  const [root] = records[0]?.elements ?? [];
  const sources = [
    [title],
    [heading ? textIn(heading) : ""],
    [page.url ?? ""],
    linkedData.slice(0, 20).flatMap(({ types }) => types),
    [root, root?.parent].flatMap((element) => (element ? tokensOf(element) : [])),
    fields.flatMap(({ mentions }) => [...mentions.label, ...mentions.class, ...mentions.around, ...mentions.data]),
    fields.flatMap(({ field, values }) =>
      field.source === "link" ? (values[0]?.replace(/[^/]{30,}/g, "") ?? []) : [],
    ),
  ].map((texts) => lexicons().topics.find(wordsIn(texts.join(" ").slice(0, 3000))));
  const shown = (name: string): number => Math.max(0, ...fields.map(({ shows }) => shows.get(name) ?? 0));
  const signs = (topic: Topic, ...columns: string[]): number =>
    sources.filter((found) => found.includes(topic)).length + 2 * mean(columns, shown);
  const hasJobTitles = fields.some(({ values }) => values.length > 2 && share(values, isJobTitle) >= 0.4);
  const property = ramp(signs("property", "area"), 0, 2);
  // Among homes or goods, "so much a year" and "you pay" are no sign of a salary.
  const misread = Math.max(property, ramp(signs("shop", "availability"), 0, 2)) * shown("salary");
  const job = ramp(signs("job", "job_type", "salary") - misread + Number(hasJobTitles), 0, 2);
  const isPriced = job + property < 1 && fields.some(({ traits }) => (traits.money ?? 0) > 0.5);
  const isPictured = fields.some(({ field }) => field.source === "image" && field.fill > 0.8);
  const goods = Number(isPriced) + Number(isPriced && isPictured) / 2;
  return { job, property, shop: ramp(signs("shop", "availability") + goods, 0, 2) };
}

export function isJobTitle(value: string): boolean {
  return value.length < 100 && JOB_TITLE.test(fold(value));
}
