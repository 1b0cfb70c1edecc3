const MOST_REMEMBERED = 20_000;
const LONGEST_KEY = 1000;

/** Caches a pure function of a short string, such as a `class` attribute, which a page repeats thousands of times. */
export function remembering<T>(compute: (key: string) => T): (key: string) => T {
  // Looking up a property marks the key with its interned copy, so that the next cache finds it by address.
  let known: Record<string, T> = Object.create(null);
  let size = 0;
  return (key) => {
    let value = known[key];
    if (value === undefined) {
      const copy = intern(key);
      value = compute(copy);
      if (++size > MOST_REMEMBERED) [known, size] = [Object.create(null), 0];
      if (key.length <= LONGEST_KEY) known[copy] = value;
    }
    return value;
  };
}

/** V8 keeps one copy of each property name. That copy compares by address, and does not keep its page alive. */
export function intern(text: string): string {
  const holder: Record<string, true> = Object.create(null);
  holder[text] = true;
  return Object.keys(holder)[0] ?? text;
}
