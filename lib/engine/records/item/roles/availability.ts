import { ramp } from "../../../match/values.ts";
import { meaningsIn } from "../../../match/words.ts";
import { readAvailability } from "../../../values/meanings.ts";
import { isWithin, nearness, type Option, statedAs, toFeatures, wordsAround } from "../context.ts";
import type { Fact, Sheet } from "../types.ts";
import { buyButtons } from "./price.ts";

const DECLARED = /^(?:ld|item|meta|state)\..*availability$/;
const LONGEST_STATEMENT = 100;

/** Whether a text says that the item cannot be had. Undefined where it says nothing of that. */
export function isLacking(text: string): boolean | undefined {
  const name = readAvailability(text);
  return name === undefined ? undefined : /^(?:OutOfStock|SoldOut|Discontinued)$/.test(name);
}

export function availabilityOptions(sheet: Sheet): Option[] {
  const { pieces } = sheet;
  const stated = statedAs(sheet, DECLARED).filter(({ value }) => readAvailability(value));
  const declared = stated.flatMap(({ value, all = [value] }) => all.map(isLacking));
  const buttons = buyButtons(sheet);
  const weigh = (fact: Fact): Option[] => {
    const { value, element, from, to, kind, label = "" } = fact;
    if (kind === "image" || value.length > LONGEST_STATEMENT || pieces[from]?.line !== pieces[to - 1]?.line) return [];
    const lacks = isLacking(value);
    const isLabelled = meaningsIn(label).at(-1) === "availability";
    if (lacks === undefined && !isLabelled) return [];
    const features = toFeatures({
      bias: 1,
      ...nearness(fact, sheet),
      called: isLabelled || /stock|availab|sold|inventory/.test(wordsAround(element, 3)),
      agrees: declared.includes(lacks),
      disagrees: declared.length > 0 && !declared.includes(lacks),
      "lacks but sells": lacks && buttons.length > 0,
      "lacks and does not sell": lacks && buttons.length === 0,
      "of a variant":
        isWithin(element, /^(?:label|li|a)$/) || /swatch|variant|size|option/.test(wordsAround(element, 3)),
      wordy: ramp(value.length, 24, LONGEST_STATEMENT),
      joined: to - from > 1,
      unread: lacks === undefined,
      hidden: pieces[from]?.hidden,
    });
    return [{ fact, features }];
  };
  // An item can be had while any of its offers can.
  const offered = stated.map((fact) => ({
    ...fact,
    value: fact.all?.find((value) => isLacking(value) === false) ?? fact.value,
  }));
  return [...sheet.shown.flatMap(weigh), ...offered.map((fact) => ({ fact, features: { bias: 1, stated: 1 } }))];
}
