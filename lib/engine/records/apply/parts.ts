import { FORMER_LABEL } from "../../dom/struck.ts";
import { labelKey } from "./items.ts";

/** A label inside a text. */
interface InlineLabel {
  words: string;
  start: number;
  /** Where its value starts. */
  end: number;
  /** Whether punctuation or the text's start says where it begins. */
  isDelimited: boolean;
}

const LONGEST_PARTED = 400;
const LABEL_END = new RegExp(
  String.raw`(?<=[\p{L}.)]) ?(?:: |：|:$)|(?<=\b(?:${FORMER_LABEL.source}|now|jetzt|ahora)) (?=\p{Sc} ?\d|\d[\d.,]* ?\p{Sc})`,
  "giu",
);
const DELIMITED = /(?:^ ?|[,;|·•/–—-] |[，；、])(\p{L}[\p{L}\p{M}.'’()-]{0,24}(?: [\p{L}\p{M}.'’()-]{1,24}){0,3})$/u;
const CAPITALISED = / (\p{L}[\p{L}.]{0,24}(?<!(?: |^)\p{Ll}\S*)(?: \p{Ll}{1,24}){0,2}|\p{Lo}{1,8})$/u;

/** Each reading of each label in "Name: Ana, Age: 20" or "Was $9 Now $7", in order. */
export function labelsIn(text: string): InlineLabel[] {
  const labels: InlineLabel[] = [];
  if (text.length > LONGEST_PARTED || !/[:：\p{Sc}]/u.test(text)) return labels;
  let from = 0;
  for (const { index, 0: mark } of text.matchAll(LABEL_END)) {
    const before = text.slice(from, index);
    const delimited = DELIMITED.exec(from > 0 ? `:${before}` : before)?.[1];
    from = index + mark.length;
    for (const words of new Set([delimited, CAPITALISED.exec(before)?.[1]])) {
      if (words) labels.push({ words, start: index - words.length, end: from, isDelimited: words === delimited });
    }
  }
  return labels;
}

/** A text's parts by the key of their label, with "" for what comes first. A label that is new ends a part too. */
export function cutAtLabels(text: string, known: ReadonlySet<string>): Map<string, string> {
  const parts = new Map<string, string>();
  const labels = labelsIn(text);
  const cuts = labels.filter(({ words }) => known.has(labelKey(words)));
  let [key, from] = ["", 0];
  for (const label of labels) {
    const cut = cuts.find(({ end }) => end === label.end);
    if (cut ? cut !== label : !label.isDelimited || label.start === 0) continue;
    if (!parts.has(key)) parts.set(key, text.slice(from, label.start));
    [key, from] = [labelKey(label.words), label.end];
  }
  return parts.has(key) ? parts : parts.set(key, text.slice(from));
}
