import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Notification, Site } from "../../api/types.ts";
import { call, sitePath } from "../api/client.ts";
import { useList } from "../api/hooks.ts";
import { Check, Choice, Confirm, Dialog, Field, type Fields, Form } from "../ui/forms.tsx";
import { ActionButton, Badge, Rows, When } from "../ui/parts.tsx";
import { Empty, Listed } from "../ui/states.tsx";
import { ago, counted } from "../ui/words.ts";
import type { TabProps } from "./site-view.tsx";

type Receiver = NonNullable<Site["notify"]>[number];

const EVENTS = {
  changes: "Records change",
  drift: "The layout drifts",
  repair: "It is repaired",
  failed: "Runs fail",
  recovery: "It recovers",
};
const FORMATS = { json: "A webhook, as JSON", slack: "A Slack message" };

/** Who is told of a site's events, and what became of each message. */
export function Notifications({ site, changed }: TabProps): VNode {
  const path = sitePath(site.name);
  const { notify: receivers = [], declared } = site;
  const [edited, setEdited] = useState<number>();
  const log = useList<Notification>(`${path}/notifications`, "notifications", { pollMs: () => 2000 });
  const save = (notify: object[]): Promise<void> =>
    call("PATCH", path, { notify: notify.length > 0 ? notify : null }).then(changed);
  return (
    <>
      {receivers.length > 0 && (
        <Rows
          items={[...receivers.entries()]}
          columns={{
            To: ([, { url, format = "json" }]) => (
              <>
                <div class="samples clip">{url}</div>
                <small>{FORMATS[format]}</small>
              </>
            ),
            On: ([, { on, where }]) => (
              <>
                {on?.join(", ") ?? "every event"}
                <small>{where}</small>
              </>
            ),
            "": ([at]) =>
              !declared && (
                <span class="actions">
                  <button type="button" onClick={() => setEdited(at)}>
                    Edit
                  </button>
                  <Confirm
                    label="Remove"
                    title="Remove this address?"
                    action="Remove it"
                    work={() => save(receivers.toSpliced(at, 1))}
                  >
                    <p>It will be sent nothing more.</p>
                  </Confirm>
                </span>
              ),
          }}
        />
      )}
      <div class="actions">
        <button type="button" disabled={declared} onClick={() => setEdited(receivers.length)}>
          Add an address
        </button>
        <ActionButton
          disabled={receivers.length === 0}
          work={() => call("POST", `${path}/notifications/test`).then(log.reload)}
        >
          Send a test
        </ActionButton>
      </div>
      <Listed
        list={log}
        empty={
          <Empty title="Nothing has been sent">A webhook or Slack can be told of changes, drift and failures.</Empty>
        }
      >
        {(sent) => (
          <Rows
            items={sent}
            columns={{
              Message: ({ summary, to }) => (
                <>
                  {summary}
                  <small>{to}</small>
                </>
              ),
              When: ({ at }) => <When time={at} />,
              State: ({ state, attempts, nextAttemptAt }) => (
                <>
                  <Badge state={state} />
                  <small>
                    {counted(attempts.length, "attempt")}. {attempts.at(-1)?.error}{" "}
                    {nextAttemptAt && `The next is ${ago(nextAttemptAt)}.`}
                  </small>
                </>
              ),
              "": ({ id, state }) =>
                state === "failed" && (
                  <ActionButton work={() => call("POST", `${path}/notifications/${id}/retry`).then(log.reload)}>
                    Try again
                  </ActionButton>
                ),
            }}
          />
        )}
      </Listed>
      {edited !== undefined && (
        <ReceiverDialog
          at={edited}
          receiver={receivers[edited]}
          save={(receiver) => save((receivers as object[]).toSpliced(edited, 1, receiver))}
          close={() => setEdited(undefined)}
        />
      )}
    </>
  );
}

interface ReceiverProps {
  /** Its place in the setting, by which the API names its faults. */
  at: number;
  receiver?: Receiver;
  save(receiver: object): Promise<void>;
  close(): void;
}

function ReceiverDialog({ at, receiver, save, close }: ReceiverProps): VNode {
  const nameOf = (field: keyof Receiver): string => `notify.${at}.${field}`;
  const submit = async (fields: Fields): Promise<void> => {
    const on = Object.keys(EVENTS).filter((event) => fields[event]);
    if (on.length === 0) throw new Error("Choose at least one event.");
    const [url, format, where, secret] = (["url", "format", "where", "secret"] as const).map(
      (field) => fields[nameOf(field)],
    );
    await save({ url, on, format, where, secret });
    close();
  };
  return (
    <Dialog title="Send notifications" close={close}>
      <Form action="Save" submit={submit}>
        <Field
          label="To this address"
          name={nameOf("url")}
          value={receiver?.url}
          hint="Or a reference to it, as in {env:HOOK}."
          required
        />
        <Choice label="As" name={nameOf("format")} value={receiver?.format} options={FORMATS} />
        <div>
          {Object.entries(EVENTS).map(([event, label]) => (
            <Check
              key={event}
              label={label}
              name={event}
              checked={receiver?.on?.some((each) => each === event) ?? true}
            />
          ))}
        </div>
        <Field
          label="Only for changes where"
          name={nameOf("where")}
          value={receiver?.where}
          placeholder="price < before.price"
        />
        <Field
          label="Signed with"
          name={nameOf("secret")}
          value={receiver?.secret}
          placeholder="{env:HOOK_KEY}"
          hint="A reference to a key that starts with whsec_."
        />
      </Form>
    </Dialog>
  );
}
