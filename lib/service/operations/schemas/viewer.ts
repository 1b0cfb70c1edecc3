import * as z from "zod";

export const Viewer = z
  .string()
  .max(1000)
  .startsWith("/#", "must be an address of the console, starting with /#")
  .optional()
  .describe("For a page that is shown in a frame: its links lead the whole window here, with `url` added");
