// The answers of an address that gives a page of a list or, asked for a format, all of it as a file.
import type * as z from "zod";
import { attachment } from "../format/attachment.ts";
import { type Inline, Preparing, type Ready } from "../service/operations/schemas/common.ts";
import { type ApiContext, jsonAnswer, type Responses } from "./router.ts";

type File = z.output<typeof Inline | typeof Ready | typeof Preparing>;

export const LATER: Responses = {
  202: jsonAnswer("A very large file is being written: ask again", Preparing),
  303: { description: "A large file's short-lived address" },
};

const isFile = (output: object): output is File => "state" in output;

export function pageOrFile(output: object, c: ApiContext): Response {
  if (!isFile(output)) return c.json(output, 200);
  if (output.state === "ready") return c.redirect(output.url, 303);
  if (output.state === "preparing") return c.json(output, 202, { "retry-after": "5" });
  const { body, mediaType, filename = "" } = output;
  return c.body(body as string, 200, { "content-type": mediaType, "content-disposition": attachment(filename) });
}
