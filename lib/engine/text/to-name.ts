const LONGEST_NAME = 36;
const SYMBOL_NAMES: Readonly<Record<string, string>> = {
  "#": "number",
  "№": "number",
  "%": "percent",
  "+/-": "change",
};

/** A column name made of any text: lower-case words joined by `_`, starting with a letter. */
export function toName(text: string): string | undefined {
  if (Object.hasOwn(SYMBOL_NAMES, text.trim())) return SYMBOL_NAMES[text.trim()];
  const words =
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/%/g, " percent ")
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  if (words.length === 0) return undefined;
  let name = /^\p{L}/u.test(words[0] ?? "") ? "" : "n";
  for (const word of words) {
    if (name.length + word.length >= LONGEST_NAME && name.length > 1) break;
    name += name === "" ? word : `_${word}`;
  }
  return [...name].slice(0, LONGEST_NAME).join("");
}

/** Adds `_2`, `_3` and so on to a name that is taken, and takes the result. */
export function claimName(name: string, taken: Set<string>): string {
  let unique = name;
  for (let n = 2; taken.has(unique); n++) unique = `${name}_${n}`;
  taken.add(unique);
  return unique;
}

export function qualified(qualifier: string, name: string): string {
  return toName(`${qualifier} ${name}`) ?? name;
}

/** A header may be worded as an instruction: "Click for opinion". */
export function headerName(header = ""): string | undefined {
  return toName(header.replace(/^click (?:for|to) /i, ""));
}
