/** What has been worked out about a page or an element, by the function that did it. */
export interface Noted {
  notes?: Map<unknown, unknown>;
}

/**
 * Works something out once for each page or element, however often it is asked. The result is kept on its owner: in a
 * `WeakMap` it would keep the whole tree alive through V8's quick collections, each of which would then copy it.
 */
export function noting<Owner extends Noted, T extends object>(compute: (owner: Owner) => T): (owner: Owner) => T {
  return (owner) => {
    owner.notes ??= new Map();
    let note = owner.notes.get(compute) as T | undefined;
    if (note === undefined) {
      note = compute(owner);
      owner.notes.set(compute, note);
    }
    return note;
  };
}
