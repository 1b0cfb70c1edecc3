import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Inspection, PageSource, Row, Wrapper } from "../../api/types.ts";
import { cellText } from "../../format/cell.ts";
import { useAction, useLoad } from "../api/hooks.ts";
import { fetchPolitely, inspect, isFetchable } from "../api/pages.ts";
import { Dialog, Form } from "../ui/forms.tsx";
import { PageFrame } from "../ui/page-frame.tsx";
import { Loaded } from "../ui/states.tsx";
import { counted } from "../ui/words.ts";

/** The values to take from the pages that a column links to. */
export interface Follow {
  column: string;
  wrapper: Wrapper;
  /** What that gives on the pages that were looked at, by address. */
  values: Record<string, Row>;
}

interface Props {
  column: string;
  records: Row[];
  /** The list's own columns. */
  names: string[];
  render?: boolean;
  /** The wrapper that was made before, to go on from. */
  wrapper?: Wrapper;
  apply(follow: Follow): Promise<unknown>;
  close(): void;
}

interface Sample extends PageSource {
  url: string;
}

/** What differs between a few pages is what is worth taking. */
const SAMPLES = 3;

const fetched = new Map<string, Sample>();

export function FollowDialog(props: Props): VNode {
  const { column, records, render, wrapper, close } = props;
  const state = useLoad([], async () => {
    const [first, ...others] = await fetchSamples(
      records.map((record) => linkIn(record, column)),
      render,
    );
    const start = wrapper ? { wrapper } : { item: true, others: others.map(({ page }) => page) };
    const table = await inspect(first, { ...start, styles: first.styles, brief: false });
    if (!table.wrapper) throw new Error(table.notice);
    return { first, others, table };
  });
  return (
    <Dialog title={`Values from the pages of ${column}`} wide close={close}>
      <Loaded state={state}>{(loaded) => <Picker {...props} {...loaded} />}</Loaded>
    </Dialog>
  );
}

export function linkIn(record: Record<string, unknown>, column: string): string | undefined {
  return [record[column]].flat().find(isFetchable);
}

/** A page that fails is passed over, unless all do. */
async function fetchSamples(links: (string | undefined)[], render?: boolean): Promise<[Sample, ...Sample[]]> {
  const samples: Sample[] = [];
  let failure = new Error("The column holds no full web addresses. Fetch the list by its address, and it will.");
  for (const url of [...new Set(links.filter(isFetchable))].slice(0, SAMPLES)) {
    try {
      const sample = fetched.get(url) ?? { url, ...(await fetchPolitely(url, { render, bare: samples.length > 0 })) };
      fetched.set(url, sample);
      samples.push(sample);
    } catch (error) {
      failure = error as Error;
    }
  }
  const [first, ...others] = samples;
  if (!first) throw failure;
  return [first, ...others];
}

function Picker(props: Props & { first: Sample; others: Sample[]; table: Inspection }): VNode {
  const { column, names, first, others, apply, close } = props;
  const [table, setTable] = useState(props.table);
  const { wrapper, columns, records, locations } = table;
  const [record = {}] = records;
  const [taken, setTaken] = useState(() =>
    columns.filter((name) => props.wrapper || (!names.includes(name) && record[name] !== null)),
  );
  const [focus, setFocus] = useState<number[]>();
  const [under, setUnder] = useState<number[]>([]);
  const toggle = (name: string): void =>
    setTaken(taken.includes(name) ? taken.filter((each) => each !== name) : [...taken, name]);

  const pointing = useAction(async ([point]: number[]) => {
    const next = await inspect(first, { wrapper, point });
    if (!next.pointed || "within" in next.pointed) throw new Error("That has no value to take.");
    const { column: added } = next.pointed;
    setTable(next);
    setTaken((all) => [...new Set([...all, added])]);
  });

  const submit = async (fields: Record<string, string | undefined>): Promise<void> => {
    if (taken.length === 0) throw new Error("Choose at least one value.");
    const rename = Object.fromEntries(taken.map((name) => [name, fields[`name of ${name}`] ?? name]));
    const edits = [{ drop: columns.filter((name) => !taken.includes(name)) }, { rename }];
    // Closed, so that a repair adds none of the columns that were passed over.
    const final = { ...(await inspect(first, { wrapper, edits })).wrapper, closed: true } as Wrapper;
    const values = [first, ...others].map(async (sample) => [
      sample.url,
      (await inspect(sample, { wrapper: final })).records[0] ?? {},
    ]);
    await apply({ column, wrapper: final, values: Object.fromEntries(await Promise.all(values)) });
    close();
  };

  return (
    <div class="split picker" aria-busy={pointing.busy}>
      <section class="card pane">
        <PageFrame
          title="The detail page"
          html={props.table.html}
          records={useMemo(() => taken.flatMap((name) => locations[0]?.cells[name] ?? []), [taken.join()])}
          target={under}
          focus={focus}
          follow
          onPoint={(elements) => setUnder(elements.slice(0, 1))}
          onPick={(elements) => pointing.busy || pointing.run(elements)}
        />
        <footer class={pointing.error && "warn"}>
          <output>{pointing.error?.message ?? "Click any other value to take it too."}</output>
        </footer>
      </section>
      <Form action={`Add ${counted(taken.length, "column")}`} submit={submit} disabled={pointing.busy}>
        <ol class="columns scroll">
          {columns.map((name) => (
            <li key={name} onPointerEnter={() => setFocus(locations[0]?.cells[name])}>
              <input
                type="checkbox"
                aria-label={`Take ${name}`}
                checked={taken.includes(name)}
                onChange={() => toggle(name)}
              />
              <input type="text" aria-label={`Name of ${name}`} name={`name of ${name}`} defaultValue={name} />
              <span class="muted clip" title={cellText(record[name])}>
                {cellText(record[name])}
              </span>
            </li>
          ))}
        </ol>
      </Form>
    </div>
  );
}
