import type { VNode } from "preact";
import { Field } from "../ui/forms.tsx";
import { namesIn } from "../ui/words.ts";

export const READY_MADE = ["product", "job", "property", "event", "article"];

export function schemaIn(text: string | undefined): string | string[] | undefined {
  return text === undefined || READY_MADE.includes(text) ? text : namesIn(text);
}

export function SchemaField({ value }: { value?: string }): VNode {
  return (
    <Field
      label="The columns that you want"
      name="schema"
      value={value}
      placeholder="title, url, price"
      suggestions={READY_MADE}
      hint={`Names, or one of ${READY_MADE.join(", ")}. Leave it empty for all that the page has.`}
    />
  );
}
