import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Wrapper } from "../../api/types.ts";
import { go, withQuery } from "../address.ts";
import { call, sitePath, uploadPage } from "../api/client.ts";
import { Choice, Dialog, Field, type Fields, Form } from "../ui/forms.tsx";
import { hostOf } from "../ui/words.ts";
import type { Source } from "./source.ts";

const SCHEDULES = {
  "": "Only when I ask",
  "rate(1 hour)": "Every hour",
  "rate(6 hours)": "Every 6 hours",
  "rate(1 day)": "Every day",
  "rate(7 days)": "Every week",
};

interface Props {
  source: Source;
  /** Where the page is, or says that it is. */
  url?: string;
  wrapper: Wrapper;
  edits?: object;
  close(): void;
}

export function SaveDialog({ source, url: pageUrl, wrapper, edits, close }: Props): VNode {
  // A second try, after a later step failed, may write over what the first one made.
  const made = useRef<string | undefined>(undefined);
  const save = async ({ name = "", url, schedule, maxPages }: Fields): Promise<void> => {
    const site = sitePath(name);
    const unless = made.current === name ? undefined : "exists";
    await call("PUT", withQuery(site, { unless }), {
      url,
      schedule,
      maxPages: url && maxPages ? Number(maxPages) : undefined,
    });
    made.current = name;
    await call("PUT", `${site}/wrapper`, { wrapper });
    if (edits) await call("PUT", `${site}/wrapper`, edits);
    if (source.file) await uploadPage(name, await source.file(), url ?? pageUrl);
    else if (url) await call("POST", `${site}/runs`);
    go(["sites", name]);
  };
  return (
    <Dialog title="Save as a site" close={close}>
      <Form action="Save" submit={save}>
        <Field
          label="Name"
          name="name"
          value={source.file ? source.shortName : (hostOf(pageUrl) ?? source.shortName)}
          required
        />
        <Field
          label="Address"
          name="url"
          type="url"
          value={pageUrl}
          hint="Leave it empty if you will upload the pages."
        />
        <Choice label="Fetch it" name="schedule" value={source.url ? "rate(1 day)" : ""} options={SCHEDULES} />
        <Field label="Pages a run, at most" name="maxPages" type="number" value={10} />
      </Form>
    </Dialog>
  );
}
