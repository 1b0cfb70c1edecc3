import { ramp } from "../../../match/values.ts";
import { meaningsIn } from "../../../match/words.ts";
import { readAvailability } from "../../../values/meanings.ts";
import { isWithin, nearness, type Option, statedAs, toFeatures, wordsAround } from "../context.ts";
import type { Fact, Sheet } from "../types.ts";
import { buyButtons } from "./buying.ts";

const DECLARED = /^(?:ld|item|meta|state)\..*availability$/;
const LONGEST_STATEMENT = 100;

/** Whether a text says that the item cannot be had. Undefined where it says nothing of that. */
export function isLacking(text: string): boolean | undefined {
  const name = readAvailability(text);
  return name === undefined ? undefined : /^(?:OutOfStock|SoldOut|Discontinued)$/.test(name);
}

export function availabilityOptions(sheet: Sheet): Option[] {
  const { pieces } = sheet;
  const stated = statedAs(sheet, DECLARED).flatMap((fact) => {
    const names = (fact.all ?? [fact.value]).flatMap(nameOf);
    // An item can be had while any of its offers can.
    const value = names.find((name) => !isLacking(name)) ?? names[0];
    return value ? { ...fact, value, all: undefined } : [];
  });
  const declared = stated.map(({ value }) => isLacking(value));
  const buttons = buyButtons(sheet);
  const weigh = (fact: Fact): Option[] => {
    const { value, element, from, to, kind, label = "" } = fact;
    if (kind === "image" || value.length > LONGEST_STATEMENT || pieces[from]?.line !== pieces[to - 1]?.line) return [];
    // "In stock:" is a label, and what follows may be "no".
    if (kind !== "labelled" && /:/.test(value)) return [];
    const lacks = isLacking(value);
    const isLabelled = meaningsIn(label).at(-1) === "availability";
    if (lacks === undefined && !isLabelled) return [];
    const isCalled = /stock|availab|sold|inventory/.test(wordsAround(element, 3));
    const features = toFeatures({
      bias: 1,
      ...nearness(fact, sheet),
      called: isLabelled || isCalled,
      agrees: declared.includes(lacks),
      disagrees: declared.length > 0 && !declared.includes(lacks),
      "lacks but sells": lacks && buttons.length > 0,
      "lacks and does not sell": lacks && buttons.length === 0,
      "of a variant":
        isWithin(element, /^(?:label|li|a)$/) ||
        /swatch|variant|\bsizes\b|size (?:sel|pick|list)|option/.test(wordsAround(element, 3)),
      wordy: ramp(value.length, 24, LONGEST_STATEMENT),
      joined: to - from > 1,
      unread: lacks === undefined,
      hidden: pieces[from]?.hidden,
    });
    return [{ fact, features }];
  };
  const shown = sheet.shown.flatMap(weigh);
  const plain = shown.filter(({ features }) => !features.hidden && !features["of a variant"] && !features.unread);
  const weighStated = (fact: Fact): Option => {
    const lacks = isLacking(fact.value);
    const against = plain.filter((other) => isLacking(other.fact.value) !== lacks);
    const contradicted = Math.max(0, ...against.map(({ features: { far = 0 } }) => ramp(far, 0.7, 0.3)));
    return {
      fact,
      features: toFeatures({
        bias: 1,
        stated: 1,
        contradicted,
        "stated lacking but sells": lacks && buttons.length > 0,
      }),
    };
  };
  return [...shown, ...stated.map(weighStated)];
}

/** Data also has "instock", "out_of_stock" and "oos". */
function nameOf(value: string): string | [] {
  return (
    readAvailability(value) ??
    readAvailability(
      value
        .replace(/^.*\//, "")
        .replace(/^oos$|^out.?of.?stock$/i, "out of stock")
        .replace(/^in.?stock$/i, "in stock"),
    ) ??
    []
  );
}
