export const BANG = 0x21;
export const DOUBLE_QUOTE = 0x22;
export const SINGLE_QUOTE = 0x27;
export const SLASH = 0x2f;
export const LESS_THAN = 0x3c;
export const EQUALS = 0x3d;
export const GREATER_THAN = 0x3e;
export const QUESTION_MARK = 0x3f;
/** What `codeAt` gives past the end. */
export const END = -1;

/** Unlike `charCodeAt`, this never gives NaN, which would throw V8 off its integer code for good. */
export function codeAt(text: string, index: number): number {
  return index < text.length ? text.charCodeAt(index) : END;
}

export function isSpace(code: number): boolean {
  return code <= 0x20 && (code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0c || code === 0x0d);
}

export function isLetter(code: number): boolean {
  const lowerCase = code | 0x20;
  return lowerCase >= 0x61 && lowerCase <= 0x7a;
}

export function skipSpace(text: string, start: number): number {
  let position = start;
  while (isSpace(codeAt(text, position))) position++;
  return position;
}

export function indexOrEnd(text: string, sought: string, start: number): number {
  const index = text.indexOf(sought, start);
  return index === -1 ? text.length : index;
}
