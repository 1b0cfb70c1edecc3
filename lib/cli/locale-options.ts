import { type Command, InvalidArgumentError, Option } from "commander";
import { currencyProblem, localeProblem } from "../engine/values/index.ts";

function checkedBy(problemOf: (text: string) => string | undefined): (text: string) => string {
  return (text) => {
    const problem = problemOf(text);
    if (problem) throw new InvalidArgumentError(`It ${problem}.`);
    return text;
  };
}

/** Adds the options of `Locale` that a site has too. */
export function withLocaleOptions(command: Command): Command {
  return command
    .option("--locale <tag>", "how typed numbers and dates are written, such as de-DE", checkedBy(localeProblem))
    .option("--currency <code>", "of typed amounts with no sign, or a shared one such as $", checkedBy(currencyProblem))
    .addOption(
      new Option("--date-order <order>", "how a typed 03/04/2026 is read").choices(["day-first", "month-first"]),
    );
}
