// Users' regular expressions. RE2 has no backtracking, so no pattern can take more than linear time.
import { loadRe2 } from "../dom/lazy.cjs";
import { remembering } from "../text/remember.ts";
import { quote } from "./faults.ts";

type Pattern = InstanceType<ReturnType<typeof loadRe2>["RE2JS"]>;

/** Each search may read the whole text, so their number is bounded too. */
const MOST_MATCHES = 200;

/** @throws SyntaxError */
export const compilePattern: (source: string) => Pattern = remembering((source) => {
  try {
    return loadRe2().RE2JS.compile(source);
  } catch (cause) {
    const reason = /\(\?<?[=!]|\\[1-9]/.test(source)
      ? "lookarounds and backreferences are not supported"
      : (cause as Error).message.replace(/^error parsing regexp: /, "");
    throw new SyntaxError(`${quote(source)} is not a valid pattern: ${reason}`, { cause });
  }
});

/** What a pattern keeps of a text, match by match: the first group that took part, or with no groups all of it. */
export function cut(source: string, text: string, limit = MOST_MATCHES): string[] {
  const matcher = compilePattern(source).matcher(text);
  const parts: string[] = [];
  for (let tries = 0; tries < MOST_MATCHES && parts.length < limit && matcher.find(); tries++) {
    const groups = Array.from({ length: matcher.groupCount() }, (_, n) => matcher.group(n + 1));
    const part = (groups.length > 0 ? groups.find(Boolean) : matcher.group())?.trim();
    if (part) parts.push(part);
  }
  return parts;
}

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
