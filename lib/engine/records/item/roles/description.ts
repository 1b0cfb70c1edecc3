import { HEADING_TAG } from "../../../dom/content.ts";
import { contains } from "../../../dom/query.ts";
import type { Element } from "../../../dom/tree.ts";
import { ramp } from "../../../match/values.ts";
import { meaningsIn } from "../../../match/words.ts";
import { share } from "../../../model/statistics.ts";
import { essence, isWithin, nearness, type Option, statedAs, toFeatures, wordsAround } from "../context.ts";
import { holderOf, joinPieces, lineEnd, neighbour, type Piece } from "../pieces.ts";
import type { Fact, Sheet } from "../types.ts";

const DECLARED = /^(?:(?:ld|item|state)\.(?:description|articleBody)|meta\.(?:og:)?description)$/;
/** A line of this many characters is prose. */
const PROSE = 60;
const SMALL_PRINT =
  /shipping|deliver|newsletter|inbox|cookie|privacy|sign (?:in|up)|copyright|©|versand|anmeld|livraison|expédi|spedizion|env[ií]o/i;
const UNFOLDING = /\b(?:more|less|mehr|weniger|weiterlesen|plus|suite|más|mais|più|tutto|meer)\b/i;
const CUT_SHORT = /(?:…|\.\.\.)\W*$/;
const LEVELS = 4;
const OPENING = 40;

/** The elements around the page's prose, each with all its text. */
export function descriptionOptions(sheet: Sheet): Option[] {
  const { pieces, asides, heading } = sheet;
  const stated = statedAs(sheet, DECLARED);
  const openings = stated.map(({ value }) => essence(value).slice(0, OPENING)).filter(({ length }) => length > 12);
  const isCalled = (element: Element): boolean => meaningsIn(wordsAround(element, 1)).includes("description");
  const subject = (heading?.value.split(" ", 12) ?? []).map(essence).filter(({ length }) => length > 3);
  const boxes = new Map<Element, { at: number; prose: number }>();
  for (let at = 0; at < pieces.length; at = lineEnd(pieces, at)) {
    const end = lineEnd(pieces, at);
    const { length } = joinPieces(pieces, at, end);
    let step: Element | null = holderOf(pieces, at, end);
    for (let n = 0; step && n < LEVELS && !asides[step.index]; step = step.parent, n++) {
      if (heading?.element && contains(step, heading.element)) break;
      const box = boxes.get(step) ?? { at, prose: 0 };
      if (length >= PROSE || isCalled(step))
        boxes.set(step, { ...box, prose: box.prose + (length >= PROSE ? length : 0) });
    }
  }
  const shown = [...boxes].map(([element, { at, prose }]): Option => {
    const isInside = (n: number): boolean => pieces[n] !== undefined && contains(element, pieces[n].element);
    let [from, to] = [at, at];
    while (isInside(from - 1)) from--;
    while (isInside(to)) to++;
    const namesIt = (text = ""): boolean => text.length < 30 && meaningsIn(text).includes("description");
    if (to - from > 1 && namesIt(pieces[from]?.text) && isWithin(pieces[from]?.element, HEADING_TAG)) from++;
    const value = wholeText(pieces.slice(from, to));
    const place = nearness({ kind: "element", value, element, from, to }, sheet);
    const opening = essence(value.slice(0, 10 * OPENING));
    const features = toFeatures({
      bias: 1,
      ...place,
      "brief and far": ramp(value.length, 2 * PROSE, PROSE / 2) * (place.far ?? 0),
      "on topic": share(subject, (word) => opening.includes(word)),
      "small print": SMALL_PRINT.test(value.slice(0, 3 * PROSE)),
      "cut short": CUT_SHORT.test(value),
      called: isCalled(element),
      "called short": /short|excerpt|teaser/.test(wordsAround(element, 1)),
      headed: namesIt(neighbour(pieces, from, -1)?.text),
      declared: openings.some((text) => opening.includes(text)),
      length: ramp(Math.log(1 + prose), Math.log(PROSE), Math.log(3000)),
      prose: Math.min(1, prose / (value.length || 1)),
      "one of its paragraphs": element.tag === "p" && (boxes.get(element.parent as Element)?.prose ?? 0) > prose,
      controls: pieces.slice(from, to).some((piece) => isWithin(piece.element, /^(?:button|label)$/)),
      hidden: pieces[from]?.hidden,
    });
    return { fact: { kind: "element", value, element, from, to }, features };
  });
  const weighStated = (fact: Fact): Option => ({
    fact,
    features: toFeatures({
      bias: 1,
      [fact.label?.startsWith("meta") ? "meta" : "stated"]: 1,
      "cut short": CUT_SHORT.test(fact.value),
      length: ramp(Math.log(fact.value.length), Math.log(PROSE), Math.log(3000)),
    }),
  });
  return [...shown.filter(({ fact }) => fact.value !== ""), ...stated.map(weighStated)];
}

/** With what "Read more" unfolds, and without that link. Where the folded text starts all over, it alone counts. */
function wholeText(all: readonly Piece[]): string {
  const run = all.filter(
    ({ text, element }) =>
      !(text.length < OPENING && UNFOLDING.test(text) && isWithin(element, /^(?:a|button|label|summary)$/)),
  );
  const join = (some: readonly Piece[]): string =>
    joinPieces(
      some.map((piece) => ({ ...piece, hidden: false })),
      0,
      some.length,
    );
  const [seen, folded] = [join(run.filter(({ hidden }) => !hidden)), join(run.filter(({ hidden }) => hidden))];
  if (seen === "" || folded.length < PROSE) return seen || folded;
  if (!folded.includes(seen.slice(0, OPENING))) return join(run.filter(({ text }) => !/^(?:…|\.\.\.)$/.test(text)));
  return folded.length > seen.length ? folded : seen;
}
