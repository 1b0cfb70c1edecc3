import { InvalidArgumentError } from "commander";
import { encodingNamed } from "../engine/dom/index.ts";

/** Parses an option such as `--pages 3`. */
export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 up.");
  return Number(text);
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 0 up.");
  return Number(text);
}

export function absoluteUrl(text: string): string {
  if (!URL.canParse(text)) throw new InvalidArgumentError("Give a full address, such as https://example.com/list.");
  return text;
}

export function encodingLabel(text: string): string {
  if (!encodingNamed(text)) throw new InvalidArgumentError("Give an encoding's name, such as utf-8 or windows-1252.");
  return text;
}

/** Parses an option that may be given several times. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** Parses a repeated option such as `--rename old=new`. */
export function assignments(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const equals = text.indexOf("=");
  if (equals < 1) throw new InvalidArgumentError("Give a name, an equals sign and a value.");
  return { ...earlier, [text.slice(0, equals).trim()]: text.slice(equals + 1).trim() };
}

/** Parses a repeated option such as `--drop a,b`. */
export function names(text: string, earlier: string[] = []): string[] {
  const given = text.split(",").map((name) => name.trim());
  return [...earlier, ...given.filter((name) => name !== "")];
}

/** A time with no zone is refused, as it would depend on this computer's. */
export function isoTime(text: string): string {
  if (!/^\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-]\d\d:\d\d))?$/.test(text) || Number.isNaN(Date.parse(text))) {
    throw new InvalidArgumentError("Give a date or a time with its zone, such as 2026-03-04T09:30:00Z.");
  }
  return text.includes("T") ? text : `${text}T00:00:00Z`;
}
