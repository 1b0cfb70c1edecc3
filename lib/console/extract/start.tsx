import type { VNode } from "preact";
import { link } from "../address.ts";
import { faultIn } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { Field, type Fields, Form } from "../ui/forms.tsx";
import { When } from "../ui/parts.tsx";
import { webAddress } from "../ui/words.ts";
import { recentDrafts } from "./drafts.ts";
import { EXAMPLES, openUrl } from "./source.ts";

interface Props {
  url?: string;
  lostFile?: string;
  onFile(file: File): void;
}

export function Start({ url, lostFile, onFile }: Props): VNode {
  const onChange = (event: Event): void => {
    const input = event.currentTarget as HTMLInputElement;
    if (input.files?.[0]) onFile(input.files[0]);
    // Or the same file, once mended, could not be chosen again.
    input.value = "";
  };
  const fetchPage = ({ url: typed = "" }: Fields): Promise<void> =>
    openUrl(webAddress(typed)).catch((error) => {
      throw error.faults?.length ? error : faultIn("url", error.message);
    });
  return (
    <div class="start">
      <h1>A list page in, its records out</h1>
      <p class="lead">No selectors and no model. tpgrid finds the records from how the page repeats itself.</p>
      {lostFile && <p class="notice warn">This browser does not have {lostFile}, so it has to be chosen again.</p>}
      <div class="card ways">
        <label class="dropzone">
          <input type="file" class="unseen" onChange={onChange} />
          <strong>Drop a saved page here, or choose one</strong>
          <span class="muted">HTML, MHTML, JSON or a feed, gzipped or not</span>
        </label>
        <Form inline action="Fetch" submit={fetchPage}>
          <Field label="Or its address" name="url" value={url} placeholder="https://example.com/products" required />
        </Form>
      </div>
      <Examples />
      <RecentPages />
    </div>
  );
}

export function Examples(): VNode {
  return (
    <section class="examples">
      <h2>Try an example</h2>
      <ul>
        {EXAMPLES.map(({ id, name, about }) => (
          <li key={id}>
            <a class="card" href={link([], { example: id })}>
              <strong>{name}</strong>
              <span class="muted">{about}</span>
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}

function RecentPages(): VNode | null {
  const { value: recent = [] } = useLoad([], recentDrafts);
  if (recent.length === 0) return null;
  return (
    <section class="recent">
      <h2>Go on with</h2>
      {recent.map(({ id, name, query, openedAt }) => (
        <p key={id}>
          <a class="clip" href={link([], query)}>
            {name}
          </a>
          <When time={openedAt} />
        </p>
      ))}
    </section>
  );
}
