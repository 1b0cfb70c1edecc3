import type { ToolAnnotations } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { ApiClient } from "../client/index.ts";
import { type Query, withQuery } from "../client/query.ts";
import type { ParsedPage } from "../engine/dom/index.ts";

/** All that a tool may touch. Files are not among it: a page's text could talk an agent into reading one. */
export interface Reach {
  /** A server or a stack, which keeps the sites. */
  api: ApiClient;
  /** Its `warnings` include those of fetching, such as that a browser did not reach the end of the list. */
  fetchPage(url: string, options: { render?: boolean; item?: boolean }): Promise<ParsedPage>;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  annotations: ToolAnnotations;
  input: Input;
  /** One field of the result may be a `Paged`. */
  run(reach: Reach, input: z.output<Input>, signal: AbortSignal): Promise<object>;
}

export const READS: ToolAnnotations = { readOnlyHint: true };
export const ADDS: ToolAnnotations = { readOnlyHint: false, destructiveHint: false };
export const CHANGES: ToolAnnotations = { readOnlyHint: false, destructiveHint: true };

/** Defines a tool. Its input refuses fields that it does not know. */
export function tool<Shape extends z.ZodRawShape>(
  definition: Omit<Tool<z.ZodObject<Shape, z.core.$strict>>, "input"> & { input: Shape },
): Tool {
  return { ...definition, input: z.strictObject(definition.input) } as Tool;
}

export function sitePath(site: string, rest = "", query: Query = {}): string {
  return withQuery(`/v1/sites/${encodeURIComponent(site)}${rest}`, query);
}
