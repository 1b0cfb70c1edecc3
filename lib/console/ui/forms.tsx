import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ApiProblem, type FieldFault } from "../api/client.ts";
import { useAction } from "../api/hooks.ts";
import { Failure } from "./states.tsx";

export type Fields = Record<string, string | undefined>;

interface FormProps {
  /** Gets the fields that are not blank. */
  submit(fields: Fields): Promise<unknown>;
  action: string;
  inline?: boolean;
  disabled?: boolean;
  children: ComponentChildren;
}

const Faults = createContext<FieldFault[]>([]);

/** A field named "url" also answers for "url.2". */
const isAbout = (name: string, { field }: FieldFault): boolean => `${field}.`.startsWith(`${name}.`);

/** Name each field as the API does, and its faults are shown beside it. */
export function Form({ submit, action, inline, disabled, children }: FormProps): VNode {
  const form = useRef<HTMLFormElement>(null);
  const { run, busy, error } = useAction(submit);
  const onSubmit = (event: SubmitEvent): void => {
    event.preventDefault();
    const entries = [...new FormData(event.currentTarget as HTMLFormElement)];
    run(Object.fromEntries(entries.map(([name, value]) => [name, String(value).trim() || undefined])));
  };
  const faults = error instanceof ApiProblem ? error.faults : [];
  const names = [...(form.current?.querySelectorAll<HTMLInputElement>(".field [name]") ?? [])].map(({ name }) => name);
  const placed = faults.flatMap((fault) => {
    const field = names.findLast((name) => isAbout(name, fault));
    return field ? { ...fault, field } : [];
  });
  const isPlaced = faults.length > 0 && placed.length === faults.length;
  useEffect(() => {
    const wrong = form.current?.querySelector<HTMLElement>("[aria-invalid=true]");
    wrong?.closest("details")?.setAttribute("open", "");
    wrong?.focus();
  }, [error]);
  return (
    <form ref={form} onSubmit={onSubmit}>
      <fieldset class={inline ? "form inline" : "form"} disabled={disabled}>
        <Faults.Provider value={placed}>{children}</Faults.Provider>
        <button type="submit" class="primary" aria-busy={busy} disabled={busy}>
          {action}
        </button>
      </fieldset>
      {!isPlaced && <Failure error={error} />}
    </form>
  );
}

interface LabelledProps {
  label: string;
  name: string;
  hint?: string;
  children(control: { id: string; name: string; "aria-invalid": boolean; "aria-describedby": string }): VNode;
}

function Labelled({ label, name, hint, children }: LabelledProps): VNode {
  const id = useId();
  const fault = useContext(Faults).find((each) => each.field === name);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, name, "aria-invalid": fault !== undefined, "aria-describedby": `${id}-note` })}
      {(fault ?? hint) && (
        <small id={`${id}-note`} class={fault && "fault"} role={fault && "alert"}>
          {fault ? asSentence(fault.message) : hint}
        </small>
      )}
    </div>
  );
}

/** The API's messages go on from a field's name, as in "must be at least 1". */
function asSentence(message: string): string {
  return (/^(?:must|may|is|has|cannot|makes|needs|names)\b/.test(message) ? `This ${message}` : message).replace(
    /\.?$/,
    ".",
  );
}

interface FieldProps {
  label: string;
  name: string;
  value?: string | number;
  type?: "text" | "number" | "date" | "search" | "password";
  hint?: string;
  placeholder?: string;
  required?: boolean;
  /** Offered, but anything may be typed. */
  suggestions?: string[];
}

export function Field({ label, name, value, hint, suggestions, type = "text", ...rest }: FieldProps): VNode {
  const list = suggestions && `${name}-suggestions`;
  return (
    <Labelled label={label} name={name} hint={hint}>
      {(control) => (
        <>
          <input type={type as "text"} defaultValue={value} list={list} autocomplete="off" {...control} {...rest} />
          {suggestions && (
            <datalist id={list}>
              {suggestions.map((each) => (
                <option key={each} value={each} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Labelled>
  );
}

export function Lines({ label, name, value, hint, placeholder }: FieldProps): VNode {
  return (
    <Labelled label={label} name={name} hint={hint}>
      {(control) => (
        <textarea rows={2} defaultValue={value} placeholder={placeholder} spellcheck={false} {...control} />
      )}
    </Labelled>
  );
}

interface ChoiceProps extends Pick<FieldProps, "label" | "name" | "hint"> {
  value?: string;
  /** Each value, and its words. */
  options: Record<string, string>;
  onChoose?(value: string): void;
}

export function Choice({ value, options, onChoose, ...labelled }: ChoiceProps): VNode {
  const [chosen, setChosen] = useState(value ?? Object.keys(options)[0]);
  const choose = (next: string): void => {
    setChosen(next);
    onChoose?.(next);
  };
  return (
    <Labelled {...labelled}>
      {(control) => (
        <select value={chosen} onChange={(event) => choose(event.currentTarget.value)} {...control}>
          {Object.entries(options).map(([each, words]) => (
            <option key={each} value={each}>
              {words}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

export function Check({ label, name, checked }: { label: string; name: string; checked?: boolean }): VNode {
  return (
    <label class="check">
      <input type="checkbox" name={name} defaultChecked={checked} /> {label}
    </label>
  );
}

/** Options whose words are their values. */
export function optionsOf(values: string[]): Record<string, string> {
  return Object.fromEntries(values.map((value) => [value, value]));
}

interface DialogProps {
  title: string;
  close(): void;
  /** Makes it a menu, which hangs from this and closes at a click outside. */
  anchor?: DOMRect;
  wide?: boolean;
  children: ComponentChildren;
}

export function Dialog({ title, close, anchor, wide, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing, unlike removal, gives the focus back to whatever opened it.
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      class={anchor ? "menu" : wide ? "wide" : undefined}
      style={anchor && { "--left": `${anchor.left}px`, "--below": `${anchor.bottom}px` }}
      aria-label={title}
      // One that was removed may have made way for another, which must stay open.
      onClose={() => dialog.current?.isConnected && close()}
      onPointerDown={(event) => anchor && event.target === dialog.current && close()}
    >
      <div>
        {!anchor && <h2>{title}</h2>}
        {children}
      </div>
      <button type="button" class="quiet close" aria-label="Close" onClick={() => dialog.current?.close()}>
        ✕
      </button>
    </dialog>
  );
}

interface ConfirmProps {
  /** Of the button that asks. */
  label: string;
  title: string;
  action: string;
  work(): Promise<unknown>;
  /** What will happen. */
  children: ComponentChildren;
}

/** A button that says what it will do before it does it. */
export function Confirm({ label, title, action, work, children }: ConfirmProps): VNode {
  const [isAsking, setAsking] = useState(false);
  const close = (): void => setAsking(false);
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        {label}
      </button>
      {isAsking && (
        <Dialog title={title} close={close}>
          <Form action={action} submit={() => work().then(close)}>
            {children}
          </Form>
        </Dialog>
      )}
    </>
  );
}
