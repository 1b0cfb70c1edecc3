import type { VNode } from "preact";
import type { Site, Wrapper } from "../../api/types.ts";
import { withQuery } from "../../client/query.ts";
import { go } from "../address.ts";
import { ApiProblem, call, faultIn, get, sitePath, uploadPage } from "../api/client.ts";
import { Choice, Dialog, Field, type Fields, Form } from "../ui/forms.tsx";
import { hostOf, webAddress } from "../ui/words.ts";
import type { Draft, Step } from "./drafts.ts";

const SCHEDULES = {
  "": "Only when I ask",
  "rate(1 hour)": "Every hour",
  "rate(6 hours)": "Every 6 hours",
  "rate(1 day)": "Every day",
  "rate(7 days)": "Every week",
};

const RETRY_MS = 10 * 60_000;

export function SaveDialog({ draft, step, close }: { draft: Draft; step: Step; close(): void }): VNode {
  const { file, fetched, page, shortName } = draft;
  const save = async ({ site: name = "", url: typed, schedule, maxPages }: Fields): Promise<void> => {
    if (/^\.*$/.test(name)) throw faultIn("site", "must be more than dots and spaces");
    const url = typed && webAddress(typed);
    const { collection, within } = step.choice;
    const follow = step.follow && { column: step.follow.column, wrapper: step.follow.wrapper };
    const download = step.download?.length ? step.download : undefined;
    if (!url && (follow || download))
      throw faultIn("url", "is needed, since only a run fetches detail pages and files");
    const fetching = url && { url, maxPages: maxPages && Number(maxPages), render: fetched?.render, follow, download };
    await putSite(name, { ...fetching, schedule, collection, within, wrapper: step.wrapper });
    const first =
      file && !follow && !download
        ? uploadPage(name, file, url ?? page.url)
        : url && call("POST", `${sitePath(name)}/runs`);
    await Promise.resolve(first).catch(({ message }) => {
      throw new Error(`The site is saved with its columns, but has no records yet. ${message}`);
    });
    go(["sites", name]);
  };

  return (
    <Dialog title="Save as a site" close={close}>
      <Form action="Save" submit={save}>
        <Field label="Name" name="site" value={file ? shortName : (hostOf(page.url) ?? shortName)} required />
        <Field
          label="Address"
          name="url"
          value={fetched?.url ?? page.url}
          hint="Leave it empty if you will upload the pages."
        />
        <Choice label="Fetch it" name="schedule" value={fetched ? "rate(1 day)" : ""} options={SCHEDULES} />
        <Field label="Pages a run, at most" name="maxPages" type="number" value={50} />
      </Form>
    </Dialog>
  );
}

/** One request, so that there is never a schedule without the columns. */
async function putSite(name: string, settings: { wrapper?: Wrapper } & Record<string, unknown>): Promise<void> {
  try {
    await call("PUT", withQuery(sitePath(name), { unless: "exists" }), settings);
  } catch (error) {
    if (!(error instanceof ApiProblem) || error.status !== 409) throw error;
    // An earlier try, whose answer was lost, may have made it: it is then new, and has this wrapper.
    const { wrapper, createdAt } = await get<Site>(sitePath(name));
    const isOurs = Date.now() - Date.parse(createdAt) < RETRY_MS && canonical(wrapper) === canonical(settings.wrapper);
    if (!isOurs) throw faultIn("site", error.message);
    await call("PUT", sitePath(name), settings);
  }
}

/** JSON with its keys in order, since the server gives them in its own. */
function canonical(given: unknown): string {
  return JSON.stringify(given, (_, value) =>
    value && typeof value === "object"
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b)))
      : value,
  );
}
