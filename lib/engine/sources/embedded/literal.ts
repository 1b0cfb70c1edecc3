import type { Json, JsonObject } from "./types.ts";

const MAX_DEPTH = 100;
const GAP = /(?:\s+|\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$))?/y;
const NUMBER = /-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy;
const NAME = /[\p{L}\d_$]+/uy;
const CONSTANT = /(?:true|false|null|undefined|void 0|NaN|![01])(?![\w$])/y;
const CALL = /(?:JSON\.parse|new Date)\(/y;
const ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|(\r\n|[\s\S]))/gi;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "", f: "", v: "", "\n": "", "\r\n": "" };
const BOOLEANS: Record<string, boolean> = { true: true, "!0": true, false: false, "!1": false };

/**
 * Reads the data literal at a position in a script without running anything: JSON, with JavaScript's bare keys, single
 * quotes, comments and trailing commas. `value` is undefined where code is met, and `end` is where reading stopped.
 */
export function readLiteral(script: string, start: number): { value: Json | undefined; end: number } {
  const reader = new LiteralReader(script, start);
  return { value: reader.value(0), end: reader.position };
}

/** Reads a whole text as data. Hand-written JSON often holds raw line breaks and trailing commas. */
export function readJson(text: string): Json | undefined {
  try {
    // A 64-bit id would lose its last digits as a number.
    if (!/[:[,]\s?\d{16}/.test(text)) return JSON.parse(text) as Json;
  } catch {
    // The forgiving reader gets its turn.
  }
  return readLiteral(text, 0).value;
}

class LiteralReader {
  private readonly script: string;
  position: number;

  constructor(script: string, position: number) {
    this.script = script;
    this.position = position;
  }

  value(depth: number): Json | undefined {
    if (depth > MAX_DEPTH) return undefined;
    const first = this.peek();
    if (first === "{") return this.object(depth);
    if (first === "[") return this.array(depth);
    if (first === '"' || first === "'") return this.string(first);
    const number = this.take(NUMBER);
    if (number) return /^\d{16,}$/.test(number) ? number : Number(number);
    const constant = this.take(CONSTANT);
    return constant ? (BOOLEANS[constant] ?? null) : this.call(depth);
  }

  private call(depth: number): Json | undefined {
    const callee = this.take(CALL);
    const argument = callee ? this.value(depth + 1) : undefined;
    if (argument === undefined || !this.skip(")")) return undefined;
    return callee?.startsWith("JSON") && typeof argument === "string" ? readJson(argument) : argument;
  }

  private object(depth: number): JsonObject | undefined {
    const entries: [string, Json][] = [];
    this.position++;
    while (!this.skip("}")) {
      const first = this.peek();
      const key = first === '"' || first === "'" ? this.string(first) : this.take(NAME);
      const value = key !== undefined && this.skip(":") ? this.value(depth + 1) : undefined;
      if (key === undefined || value === undefined || !(this.skip(",") || this.peek() === "}")) return undefined;
      entries.push([key, value]);
    }
    return Object.fromEntries(entries);
  }

  private array(depth: number): Json[] | undefined {
    const items: Json[] = [];
    this.position++;
    while (!this.skip("]")) {
      const item = this.value(depth + 1);
      if (item === undefined || !(this.skip(",") || this.peek() === "]")) return undefined;
      items.push(item);
    }
    return items;
  }

  private string(quote: string): string | undefined {
    const start = ++this.position;
    while (this.position < this.script.length && this.script[this.position] !== quote) {
      this.position += this.script[this.position] === "\\" ? 2 : 1;
    }
    if (this.position >= this.script.length) return undefined;
    return this.script.slice(start, this.position++).replace(ESCAPE, (_, long, unit, byte, character: string) => {
      const hex: string | undefined = long ?? unit ?? byte;
      return hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (ESCAPED[character] ?? character);
    });
  }

  private peek(): string | undefined {
    while (this.take(GAP));
    return this.script[this.position];
  }

  private skip(character: string): boolean {
    if (this.peek() !== character) return false;
    this.position++;
    return true;
  }

  private take(token: RegExp): string | undefined {
    token.lastIndex = this.position;
    const text = token.exec(this.script)?.[0];
    this.position += text?.length ?? 0;
    return text;
  }
}
