import * as z from "zod";
import { CATEGORIES } from "../../../engine/category/index.ts";
import { DATE_SOURCES } from "../../../engine/dates/index.ts";

export const Category = z.enum(CATEGORIES);

const DateOrder = z.enum(["day-first", "month-first"]);

export const FoundDate = z
  .object({
    date: z.string().describe("YYYY-MM-DD, on the writer's calendar"),
    time: z.string().optional(),
    zone: z.string().optional(),
    raw: z.string().describe("As written"),
    source: z.enum(DATE_SOURCES),
    context: z.string(),
    role: z.enum(["published", "modified"]).optional(),
    ambiguous: z.boolean().optional(),
    readings: z.object({ "day-first": z.string(), "month-first": z.string(), fallback: DateOrder }).optional(),
    order: DateOrder.optional(),
    relative: z.boolean().optional(),
    approximate: z.boolean().optional(),
  })
  .meta({ id: "FoundDate" });

const Comment = z.object({
  text: z.string(),
  author: z.string().optional(),
  date: z.string().optional(),
  sentiment: z.enum(["positive", "neutral", "negative"]).optional(),
});

const Evidence = z.object({
  stage: z.enum(["url", "metadata", "menu", "input", "content"]),
  label: Category,
  signal: z.string(),
  match: z.string(),
  weight: z.number(),
});

export const Analysis = z
  .object({
    title: z.string().optional(),
    author: z.string().optional(),
    language: z.string().optional(),
    text: z.string(),
    markdown: z.string(),
    comments: z.array(Comment),
    published: FoundDate.optional(),
    modified: FoundDate.optional(),
    dates: z.array(FoundDate),
    dateVotes: z.partialRecord(z.enum(DATE_SOURCES), DateOrder),
    category: z.object({ label: Category, confidence: z.number(), evidence: z.array(Evidence) }),
    isArticle: z.boolean(),
  })
  .meta({ id: "Analysis" });
