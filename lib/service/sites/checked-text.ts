import * as z from "zod";

/** A trimmed text of which `problemOf` has nothing to say. */
export function checkedText(maxLength: number, problemOf: (text: string) => string | undefined): z.ZodString {
  return z
    .string()
    .trim()
    .max(maxLength, { abort: true })
    .superRefine((text, context) => {
      const message = problemOf(text);
      if (message) context.addIssue({ code: "custom", message });
    });
}
