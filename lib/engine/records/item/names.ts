import { NOUNS } from "../../match/meanings.ts";
import { meaningsIn, wordsIn } from "../../match/words.ts";
import { toName } from "../../text/to-name.ts";
import type { Profile } from "./profile.ts";

const PLAIN_CLASS = /^[a-z]{4,}(?: [a-z]{3,}){0,2}$/;
/** Classes of these words say how a value is set, not what it is. */
const STYLING =
  /\b(?:text|value|label|item|cell|flex|grid|block|inline|left|right|center|bold|small|large|link|wrapper|container|inner|content|font)\b/;

/** By its label, its key in data, its unit, a class or the fixed words before it, and failing all by its type. */
export function ownName({ said, type }: Profile): string {
  const nouns = Object.values(NOUNS).join(" ").split(/\s+/);
  const known = said.class.flatMap(
    (token) =>
      meaningsIn(token).findLast((name) => !/^(?:title|url|image)$/.test(name)) ??
      wordsIn(token).filter((word) => nouns.includes(word)),
  );
  const texts = [
    ...said.label,
    ...said.data.filter((key) => !/^(?:(?:og |twitter )?title|data .*)$/.test(key)),
    ...(type === "number" ? said.tail : []),
    ...known,
    ...said.class.filter((token) => PLAIN_CLASS.test(token) && !STYLING.test(token)),
    ...said.lead,
  ];
  return texts.map(toName).find(Boolean) ?? (type === "money" ? "amount" : type === "text" ? "details" : type);
}
