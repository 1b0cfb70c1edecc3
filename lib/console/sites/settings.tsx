import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { go, withQuery } from "../address.ts";
import { call, sitePath } from "../api/client.ts";
import { READY_MADE, SchemaField } from "../columns/schema-field.tsx";
import { Choice, Dialog, Field, type Fields, Form } from "../ui/forms.tsx";
import type { TabProps } from "./site-view.tsx";

const REPAIRS = { auto: "Use a confident repair at once", review: "Always wait for my approval" };
const SCHEDULES = ["rate(1 hour)", "rate(1 day)", "cron(0 6 ? * MON-FRI *)"];

const listed = (value: string | string[] | undefined, separator: string): string =>
  [value ?? []].flat().join(separator);

const schemaOf = (text: string | undefined): string | string[] | null =>
  text === undefined ? null : READY_MADE.includes(text) ? text : text.split(/\s*,\s*/);

export function Settings({ site, changed }: TabProps): VNode {
  const [isSaved, setSaved] = useState(false);
  const [isRemoving, setRemoving] = useState(false);
  // Rules, and a wrapper's own columns, are more than this form can show.
  const hasNamedColumns = !site.wrapper && [site.schema ?? []].flat().every((column) => typeof column === "string");
  const save = async ({ url, schedule, timeZone, maxPages, key, ignore, repair, schema }: Fields): Promise<void> => {
    setSaved(false);
    const urls = url?.split(/\s+/);
    await call("PATCH", sitePath(site.name), {
      url: urls?.length === 1 ? url : (urls ?? null),
      schedule: schedule ?? null,
      timeZone: timeZone ?? null,
      maxPages: maxPages ? Number(maxPages) : null,
      key: key?.split(/\s*,\s*/) ?? null,
      ignore: ignore?.split(/\s*,\s*/) ?? null,
      repair,
      schema: hasNamedColumns ? schemaOf(schema) : undefined,
    });
    setSaved(true);
    changed();
  };
  const remove = async ({ purge }: Fields): Promise<void> => {
    await call("DELETE", withQuery(sitePath(site.name), { purge }));
    go(["sites"]);
  };
  return (
    <section class="card padded narrow">
      {site.declared && <p class="notice">The stack declares this site, so its settings are changed there.</p>}
      <Form action="Save" submit={save} disabled={site.declared}>
        <Field
          label="Addresses"
          name="url"
          value={listed(site.url, " ")}
          hint="One or several. {page} stands for the page number."
        />
        <Field
          label="Schedule"
          name="schedule"
          value={site.schedule}
          suggestions={SCHEDULES}
          hint="rate(…) or cron(…)"
        />
        <Field
          label="Time zone"
          name="timeZone"
          value={site.timeZone}
          placeholder="UTC"
          suggestions={Intl.supportedValuesOf("timeZone")}
        />
        <Field label="Pages a run, at most" name="maxPages" type="number" value={site.maxPages} />
        {hasNamedColumns && <SchemaField value={listed(site.schema as string[], ", ")} />}
        <Field
          label="Columns that identify a record"
          name="key"
          value={listed(site.key, ", ")}
          placeholder={listed(site.status.key, ", ")}
        />
        <Field label="Columns whose changes do not count" name="ignore" value={listed(site.ignore, ", ")} />
        <Choice label="When the layout drifts" name="repair" value={site.repair} options={REPAIRS} />
      </Form>
      <footer>
        <output class="muted">{isSaved && "Saved."}</output>
        <button type="button" class="danger" disabled={site.declared} onClick={() => setRemoving(true)}>
          Remove this site
        </button>
      </footer>
      {isRemoving && (
        <Dialog title={`Remove ${site.name}?`} close={() => setRemoving(false)}>
          <Form action="Remove" submit={remove}>
            <Choice
              label="Its pages, records and history"
              name="purge"
              options={{ "": "Keep them", true: "Delete them for good" }}
            />
          </Form>
        </Dialog>
      )}
    </section>
  );
}
