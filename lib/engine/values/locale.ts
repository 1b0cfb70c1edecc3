// What a user states of how a site writes its values.
import { TpgridError } from "../errors.ts";
import { isCurrencyCode } from "./currencies.ts";
import { markOfLanguage, orderOfLanguage } from "./notation.ts";
import type { Locale, Notation, ValueContext } from "./types.ts";

export function localeProblem(tag: string): string | undefined {
  return markOfLanguage(tag) ? undefined : "must be a language tag, such as de-DE or en-GB";
}

export function currencyProblem(code: string): string | undefined {
  return isCurrencyCode(code) ? undefined : "must be an ISO 4217 code in capitals, such as USD or EUR";
}

/** A stated notation goes before the column's own, and that before the locale's. What values prove goes before all. */
export function statedContext(given: Locale, column: Notation): ValueContext {
  const { locale, currency } = given;
  if (locale !== undefined) refuse("locale", localeProblem(locale));
  if (currency !== undefined) refuse("currency", currencyProblem(currency));
  return {
    ...(locale && { language: locale }),
    currency,
    dateOrder: given.dateOrder ?? column.dateOrder ?? orderOfLanguage(locale),
    decimalMark: given.decimalMark ?? column.decimalMark ?? markOfLanguage(locale ?? "") ?? undefined,
  };
}

function refuse(option: string, problem: string | undefined): void {
  if (problem) throw new TpgridError("invalid-request", `${option}: ${problem}.`);
}
