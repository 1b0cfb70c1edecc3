import { type ClassTokens, commonTokens, sharedTokens, wordsOf } from "../../dom/class-tokens.ts";
import { flatten, mode, share, tally } from "../../model/statistics.ts";
import { AFFINITY, alignInOrder, cueAffinity, isCell, markupAffinity, UNMATCHED } from "../apply/align.ts";
import type { Item } from "../apply/items.ts";
import { isSign } from "../apply/signs.ts";
import { findLabels, type Labels } from "./labels.ts";
import { gatherRuns } from "./repeats.ts";

/** A slot in the making: the items that stand in one place across the samples. */
export interface Draft {
  /** One for each sample that has it. Several items in a run are a list. */
  runs: Item[][];
  /** Which samples those are, while samples are being added. */
  instances: Set<number>;
  tag: string;
  tokens: ClassTokens;
  label: string | undefined;
  /** Its items when it was last described, and the cues that they share, which are read only if needed. */
  examples: Item[];
  cues: string[] | undefined;
  /** The commonest markup key of its items. */
  key: string;
}

/** What all the samples together say of their items. */
interface Evidence {
  labels: Labels;
  keyOf: (item: Item) => string;
  /** Whether some sample has items of both keys, which shows that they are different things. */
  meet: (a: string, b: string) => boolean;
}

const MOST_DRAFTS = 120;
const CUE_SAMPLES = 16;

/** Lines up the children of one slot across the samples, as a multiple sequence alignment. */
export function alignSamples(rows: Item[][]): Draft[] {
  const [first = []] = rows;
  const keyOf = markupKeys(areAlike(rows) ? [first] : rows);
  const isInStep = (row: Item[]): boolean =>
    row.length === first.length && row.every((item, n) => keyOf(item) === keyOf(first[n] as Item));
  if (new Set(first.map(keyOf)).size === first.length && rows.every(isInStep)) {
    return first.map((_, n) => draftOf(rows.map((row) => row[n] as Item)));
  }
  const labels = findLabels(rows, keyOf);
  const samples = gatherRuns(rows, keyOf, labels);
  const evidence = { labels, keyOf, meet: meetings(rows, keyOf) };
  const drafts: Draft[] = [];
  for (const instance of fullestFirst(samples)) addSample(drafts, samples[instance] ?? [], instance, evidence);
  return mergeAlternatives(drafts, rows.length).map((draft) => describe(draft, evidence));
}

/** Whether all the rows have the very same tags and classes. */
export function areAlike(rows: Item[][]): boolean {
  const [first = []] = rows;
  const isAsFirst = ({ tag, tokens }: Item, n: number): boolean => tag === first[n]?.tag && tokens === first[n].tokens;
  return rows.every((row) => row.length === first.length && row.every(isAsFirst));
}

function meetings(rows: Item[][], keyOf: (item: Item) => string): Evidence["meet"] {
  const samples = rows.map((row) => new Set(row.map(keyOf)));
  return (a, b) => samples.some((keys) => keys.has(a) && keys.has(b));
}

/** An item's tag with the classes that most samples use somewhere, or else its first class. */
function markupKeys(rows: Item[][]): (item: Item) => string {
  const marksIn = (row: Item[]): Iterable<string> =>
    row.length === 1 ? (row[0] as Item).tokens : new Set(flatten(row.map(({ tokens }) => tokens)));
  const usual = new Set(commonTokens(rows.map(marksIn), 0.6));
  // Elements with the same classes share their tokens.
  const known = new Map<ClassTokens, { tag: string; key: string }>();
  return ({ tag, tokens }) => {
    if (tokens.length === 0) return tag;
    const last = known.get(tokens);
    if (last?.tag === tag) return last.key;
    const key = tag + (tokens.filter((token) => usual.has(token)).join("") || tokens[0]);
    known.set(tokens, { tag, key });
    return key;
  };
}

/** Samples of the commonest length come first after the longest common one, so that oddities do not set the frame. */
function fullestFirst(samples: Item[][][]): number[] {
  const counts = tally(samples.map(({ length }) => length));
  const weight = (n: number): number => {
    const length = samples[n]?.length ?? 0;
    return (counts.get(length) ?? 0) >= 0.15 * samples.length ? length : -1 / (length + 1);
  };
  return [...samples.keys()].sort((a, b) => weight(b) - weight(a));
}

/** The draft of a place where every sample has one item. */
export function draftOf(items: Item[]): Draft {
  return describe(newDraft(items.map((item) => [item])));
}

function newDraft(runs: Item[][] = []): Draft {
  return { runs, instances: new Set(), tag: "", tokens: [], label: undefined, examples: [], cues: undefined, key: "" };
}

function addSample(drafts: Draft[], runs: Item[][], instance: number, evidence: Evidence): void {
  const known = [...drafts];
  const score = (run: number, slot: number): number =>
    draftAffinity(runs[run]?.[0] as Item, known[slot] as Draft, evidence);
  const matches = matchByKey(runs, known, evidence) ?? alignInOrder(runs.length, known.length, score);
  let position = 0;
  runs.forEach((run, n) => {
    let draft = known[matches[n] ?? UNMATCHED];
    if (draft) position = drafts.indexOf(draft) + 1;
    const isMoved = (other: Draft, slot: number): boolean =>
      !matches.includes(slot) && !other.instances.has(instance) && isNamed(other) && score(n, slot) >= AFFINITY.sure;
    draft ??= known.find(isMoved);
    if (!draft && drafts.length >= MOST_DRAFTS) return;
    if (!draft) {
      draft = newDraft();
      drafts.splice(position++, 0, draft);
    }
    draft.runs.push(run);
    draft.instances.add(instance);
    // Describing anew at each power of two keeps the work linear.
    if ((draft.runs.length & (draft.runs.length - 1)) === 0) describe(draft, evidence);
  });
}

/** Where each run has the markup of one draft alone, and they come in order, there is nothing to weigh. */
function matchByKey(runs: Item[][], drafts: Draft[], { labels, keyOf }: Evidence): number[] | undefined {
  const matches: number[] = [];
  for (const run of runs) {
    const item = run[0] as Item;
    const key = keyOf(item);
    const slot = drafts.findIndex((draft) => draft.key === key);
    if (slot <= (matches.at(-1) ?? UNMATCHED) || labels.of.has(item) || drafts[slot]?.label !== undefined)
      return undefined;
    if (drafts.findLastIndex((draft) => draft.key === key) !== slot) return undefined;
    matches.push(slot);
  }
  return matches;
}

function cuesOf(draft: Draft): string[] {
  draft.cues ??= commonTokens(
    draft.examples.map(({ cues }) => cues),
    0.6,
  );
  return draft.cues;
}

function isNamed({ tokens, label }: Draft): boolean {
  return tokens.length > 0 || label !== undefined;
}

function draftAffinity(item: Item, draft: Draft, { labels, keyOf, meet }: Evidence): number {
  let score = markupAffinity(item, draft.tag, draft.tokens);
  if (score === 0) return 0;
  const isMarked = item.tokens.length > 0 && draft.tokens.length > 0 && !isCell(item.tag);
  if (isMarked && keyOf(item) !== draft.key && meet(keyOf(item), draft.key) && !isSubset(item.tokens, draft.tokens))
    return 0;
  const cues = cueAffinity(item, cuesOf(draft));
  score ??= isCell(item.tag) || isVariant(item, draft, cues) ? AFFINITY.remarked : 0;
  if (score === 0) return 0;
  // A class on one side only is a different field unless the content agrees.
  if (score === AFFINITY.halfMarked && cues < 0.5 * AFFINITY.cues && !isCell(item.tag)) return 0;
  const label = labels.of.get(item);
  if (label !== undefined && label === draft.label) return score + cues + AFFINITY.label;
  if (labels.signed.has(item) || isSign(draft.label)) return 0;
  if (label !== undefined && draft.label !== undefined && labels.differ(label, draft.label)) return 0;
  return label === undefined && draft.label === undefined ? score + cues : (score + cues) / 4;
}

function isSubset(a: ClassTokens, b: ClassTokens): boolean {
  return sharedTokens(a, b) === Math.min(a.length, b.length);
}

/** Containers with different classes and the same contents, such as "card" and "card-featured". */
function isVariant(item: Item, draft: Draft, cues: number): boolean {
  return (
    cues >= 0.75 * AFFINITY.cues &&
    cuesOf(draft).filter((cue) => /^<.+[.[]/.test(cue) && item.cues.has(cue)).length >= 2
  );
}

function describe(draft: Draft, evidence?: Evidence): Draft {
  const items = draft.runs.map((run) => run[0] as Item);
  draft.tag = mode(items.map(({ tag }) => tag)).value ?? "";
  draft.tokens = commonTokens(
    items.map(({ tokens }) => tokens),
    0.51,
  );
  if (!evidence) return draft;
  const label = mode(items.map((item) => evidence.labels.of.get(item)));
  draft.label = label.share >= 0.7 ? label.value : undefined;
  draft.key = mode(items.map(evidence.keyOf)).value ?? "";
  draft.examples = items.slice(0, CUE_SAMPLES);
  draft.cues = undefined;
  return draft;
}

/** Neighbours that never meet and whose classes differ like values ("status-open", "status-closed") are one slot. */
function mergeAlternatives(drafts: Draft[], instances: number): Draft[] {
  const groups: Draft[][] = [];
  for (const draft of drafts) {
    const group = groups.at(-1);
    const isApart = (other: Draft): boolean =>
      other.tag === draft.tag && !other.label && ![...draft.instances].some((n) => other.instances.has(n));
    if (group && !draft.label && group.every(isApart)) group.push(draft);
    else groups.push([draft]);
  }
  return groups.flatMap((group) => {
    if (group.length === 1) return group;
    const runs = group.flatMap((draft) => draft.runs);
    const stems = group.map(({ tokens }) =>
      wordsOf(tokens[0] ?? "")
        .slice(0, -1)
        .join(),
    );
    const isPlain = share(runs, ([item]) => item?.nodes.every(({ kind }) => kind !== "element")) >= 0.8;
    const isOneField = runs.length === instances || (stems[0] !== "" && new Set(stems).size === 1 && group.length > 2);
    if (!isPlain || !isOneField) return group;
    return [newDraft(runs)];
  });
}
