import { BadWrapperError } from "../errors.ts";

const LONGEST_NAME = 100;

/** @throws BadWrapperError */
export function checkColumnNames(names: readonly string[]): void {
  if (names.length === 0) throw new BadWrapperError("A wrapper needs at least one column.");
  const seen = new Set<string>();
  for (const name of names) {
    const fault = faultOf(name) ?? (seen.has(name) ? "is used twice" : undefined);
    if (fault) throw new BadWrapperError(`The column name ${JSON.stringify(name.slice(0, LONGEST_NAME))} ${fault}.`);
    seen.add(name);
  }
}

function faultOf(name: string): string | undefined {
  if (name.trim() === "") return "is empty";
  if (name.startsWith("_")) return 'starts with "_", which is kept for provenance fields';
  if (name.length > LONGEST_NAME) return `is longer than ${LONGEST_NAME} characters`;
  return /\p{Cc}/u.test(name) ? "holds a control character" : undefined;
}
