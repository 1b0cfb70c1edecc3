import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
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

export function Form({ submit, action, inline, disabled, children }: FormProps): VNode {
  const { run, busy, error } = useAction(submit);
  const onSubmit = (event: SubmitEvent): void => {
    event.preventDefault();
    const entries = [...new FormData(event.currentTarget as HTMLFormElement)];
    run(Object.fromEntries(entries.map(([name, value]) => [name, String(value).trim() || undefined])));
  };
  return (
    <form onSubmit={onSubmit}>
      <fieldset class={inline ? "form inline" : "form"} disabled={disabled}>
        {children}
        <button type="submit" class="primary" aria-busy={busy} disabled={busy}>
          {action}
        </button>
      </fieldset>
      <Failure error={error} />
    </form>
  );
}

interface FieldProps {
  label: string;
  name: string;
  value?: string | number;
  type?: "text" | "url" | "number" | "date" | "search" | "password";
  hint?: string;
  placeholder?: string;
  required?: boolean;
  /** Offered, but anything may be typed. */
  suggestions?: string[];
}

export function Field({ label, name, value, hint, suggestions, type = "text", ...rest }: FieldProps): VNode {
  const list = suggestions && `${name}-suggestions`;
  return (
    <label class={`field ${type}`}>
      <span>{label}</span>
      <input type={type as "text"} name={name} defaultValue={value} list={list} autocomplete="off" {...rest} />
      {suggestions && (
        <datalist id={list}>
          {suggestions.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
      )}
      {hint && <small>{hint}</small>}
    </label>
  );
}

/** `options` maps each value to its words. */
export function Choice({
  label,
  name,
  value,
  options,
}: {
  label: string;
  name: string;
  value?: string;
  options: Record<string, string>;
}): VNode {
  const [chosen, setChosen] = useState(value ?? Object.keys(options)[0]);
  return (
    <label class="field choice">
      <span>{label}</span>
      <select name={name} value={chosen} onChange={(event) => setChosen(event.currentTarget.value)}>
        {Object.entries(options).map(([each, words]) => (
          <option key={each} value={each}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Dialog({
  title,
  close,
  children,
}: {
  title: string;
  close(): void;
  children: ComponentChildren;
}): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing, unlike removal, gives the focus back to whatever opened it.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={close}>
      <h2>{title}</h2>
      {children}
      <button type="button" class="quiet close" aria-label="Close" onClick={() => dialog.current?.close()}>
        ✕
      </button>
    </dialog>
  );
}
