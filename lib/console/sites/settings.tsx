import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Site } from "../../api/types.ts";
import { withQuery } from "../../client/query.ts";
import { go } from "../address.ts";
import { call, sitePath } from "../api/client.ts";
import { Choice, Dialog, Field, type Fields, Form, Lines } from "../ui/forms.tsx";
import { type Setting, settingsOf } from "./setting-fields.ts";
import type { TabProps } from "./site-view.tsx";

export function Settings({ site, changed }: TabProps): VNode {
  const [isSaved, setSaved] = useState(false);
  const [isRemoving, setRemoving] = useState(false);
  // Only what differs from these is sent, so that the form undoes neither what it cannot show nor another's change.
  const [groups, setGroups] = useState(() => settingsOf(site));
  const save = async (fields: Fields): Promise<void> => {
    setSaved(false);
    const patches = Object.values(groups)
      .flat()
      .filter(({ name, text }) => (fields[name] ?? "") !== text)
      .map(({ name, patch }) => patch(fields[name], fields));
    setGroups(settingsOf(await call<Site>("PATCH", sitePath(site.name), Object.assign({}, ...patches))));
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
        {Object.entries(groups).map(([title, settings], at) => (
          <details key={title} class="group" open={at === 0 || undefined}>
            <summary>
              {title} <small>{at > 0 && settings.some(({ text }) => text) && "set"}</small>
            </summary>
            <div class="form">
              {settings.map((setting) => (
                <Control key={setting.name} setting={setting} />
              ))}
            </div>
          </details>
        ))}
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

function Control({ setting: { control, text, patch: _, ...field } }: { setting: Setting }): VNode {
  if (typeof control === "object") return <Choice {...field} value={text} options={control} />;
  return control === "lines" ? <Lines {...field} value={text} /> : <Field {...field} value={text} type={control} />;
}
