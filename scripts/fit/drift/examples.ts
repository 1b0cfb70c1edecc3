/** The examples of the drift model: for one old field, which of a page's fields is it, if any? */
import { type ParsedPage, parsePage } from "../../../lib/engine/dom/page.ts";
import { type Comparison, pairFeatures } from "../../../lib/engine/drift/features.ts";
import { type FieldView, knownFields, type ShownField, shownFields } from "../../../lib/engine/drift/fields.ts";
import { inspect, readAgain } from "../../../lib/engine/drift/inspection.ts";
import { scoreMeanings } from "../../../lib/engine/drift/matching.ts";
import { recogniseRecords } from "../../../lib/engine/drift/recognition.ts";
import { NoCollectionError } from "../../../lib/engine/errors.ts";
import type { Features } from "../../../lib/engine/model/linear.ts";
import { best, share } from "../../../lib/engine/model/statistics.ts";
import { learn } from "../../../lib/engine/records/index.ts";
import { readRecords } from "../../../lib/engine/records/read.ts";
import { readHeaders } from "../../../lib/engine/schema/baseline/headers.ts";
import { placeOf, valuesOf } from "../../../lib/engine/schema/baseline.ts";
import type { Reading, Wrapper } from "../../../lib/engine/schema/types.ts";
import { hashCell, profileValues } from "../../../lib/engine/values/profile.ts";
import { type LabelledPage, readPairs, readSites } from "../corpus.ts";
import type { Choice } from "../linear.ts";
import { Random } from "../random.ts";
import { type Changed, misread, part, redesign, remark } from "./seeded.ts";

export interface Example extends Choice {
  /** `verify` reads with the old locator, and `repair` with a new one. */
  task: "verify" | "repair";
  /** Set where the site really changed its records' markup. */
  isRedesign?: boolean;
}

interface Lesson {
  labelled: LabelledPage;
  page: ParsedPage;
  wrapper: Wrapper;
  reading: Reading;
}

type IsRight = (old: FieldView, next: ShownField) => boolean;

const ROUNDS = 6;
const MOST_RECORDS = 60;
const MOST_FIELDS = 24;
const SAME = 0.8;

export function* seededExamples(corpus: string): Generator<Example> {
  const foreign: string[][] = [];
  for (const { id, site, pages } of readSites(corpus)) {
    const lesson = pages[0] && study(pages[0]);
    if (!lesson || lesson.reading.records.length < 6 || lesson.wrapper.fields.length > MOST_FIELDS) continue;
    const { wrapper } = lesson;
    const first = { ...lesson.reading, records: lesson.reading.records.slice(0, MOST_RECORDS) };
    const others = pages.slice(1).flatMap((labelled) => {
      const reading = readRecords(wrapper, parsePage(labelled.page));
      return hasLabelledCount(reading, labelled)
        ? [{ ...reading, records: reading.records.slice(0, MOST_RECORDS) }]
        : [];
    });
    const random = new Random(id);
    for (let round = 0; round < ROUNDS * (1 + Math.sign(others.length)); round++) {
      const other = round < ROUNDS ? undefined : random.pick(others);
      const [before, after] = other ? [first, other] : part(first, random);
      const old = withBaseline(wrapper, before);
      yield* tagged(site, "verify", seededVerify(old, misread(after, foreign, random), random));
      const fields = old.fields.filter(() => !random.chance(0.15));
      yield* tagged(site, "repair", seededRepair({ ...old, fields }, redesign(after, random), random));
    }
    for (const field of first.fields.filter(({ source, fill }) => source === "text" && fill === 1))
      foreign.push(valuesOf(first.records, field.id).map(String));
  }
}

/** Of the fields that the labels cover on both pages; and where the markup stayed, of all. */
export function* realExamples(corpus: string): Generator<Example> {
  for (const { site, change, old, fresh } of lessonPairs(corpus)) {
    const after = fresh.labelled;
    const inspection = inspect(old.wrapper, readRecords(old.wrapper, fresh.page));
    const { known } = inspection;
    const namesOf = new Map(known.map((view) => [view, labelsOf(valuesOf(old.reading.records, view.field.id), old)]));
    const hasLabel: IsRight = (view, next) =>
      labelsOf(next.values, fresh).some((name) => namesOf.get(view)?.includes(name));
    const ownOf = (view: FieldView): ShownField => inspection.shown[known.indexOf(view)] as ShownField;
    const isSame = change === "same" && hasLabelledCount(inspection.reading, after);

    const shown = shownFields(fresh.wrapper.records, fresh.reading);
    const comparison = {
      known,
      shown,
      twins: recogniseRecords(known, shown),
      meanings: scoreMeanings(old.wrapper, known, fresh.reading),
    };
    const isSuccessor: IsRight = (view, next) => hasLabel(view, next) || (isSame && holdsSame(ownOf(view), next));
    const found = known.filter((view) => shown.some((next) => isSuccessor(view, next)));
    const standing = known.filter((view) => isSame || hasLabel(view, ownOf(view)));
    const examples = [
      ...tagged(site, "repair", choices(comparison, isSuccessor, found)),
      ...tagged(
        site,
        "verify",
        choices(inspection, (view, next) => holdsSame(ownOf(view), next), standing),
      ),
    ];
    yield* examples.map((example) => ({ ...example, isRedesign: change !== "same" }));
  }
}

/** Two sites of one kind stand for a redesign that leaves nothing but the meaning of the fields. */
export function* foreignExamples(corpus: string): Generator<Example> {
  const last = new Map<string, Lesson>();
  for (const { site, kind, pages } of readSites(corpus)) {
    const [old, fresh] = [last.get(kind), pages[0] && study(pages[0])];
    if (fresh) last.set(kind, fresh);
    if (!old || !fresh) continue;
    const known = knownFields(old.wrapper);
    const shown = shownFields(fresh.wrapper.records, fresh.reading);
    const olds = new Map(known.map((view) => [view, labelsOf(valuesOf(old.reading.records, view.field.id), old)]));
    const news = new Map(shown.map((view) => [view, labelsOf(view.values, fresh)]));
    const isRight: IsRight = (view, next) => (news.get(next) ?? []).some((name) => olds.get(view)?.includes(name));
    const comparison = { known, shown, twins: [], meanings: scoreMeanings(old.wrapper, known, fresh.reading) };
    const found = known.filter((view) => shown.some((next) => isRight(view, next)));
    yield* tagged(site, "repair", choices(comparison, isRight, found));
  }
}

/** A change could as well have been made the other way, which doubles the few real ones. */
function* lessonPairs(corpus: string): Generator<{ site: string; change: string; old: Lesson; fresh: Lesson }> {
  for (const { site, change, before, after } of readPairs(corpus)) {
    const [old, fresh] = [study(before), study(after)];
    if (old && fresh)
      yield* [
        { site, change, old, fresh },
        { site, change, old: fresh, fresh: old },
      ];
  }
}

function seededVerify(wrapper: Wrapper, { reading, origins }: Changed, random: Random): Omit<Choice, "site">[] {
  const known = knownFields(wrapper);
  const shown = readAgain(wrapper, known, reading);
  // A table's headers mostly move with their columns. Lost classes go with more mistakes.
  const labels = new Map(shown.map(({ field, label }) => [field.id, label]));
  const isWrong = [...origins].some(([id, origin]) => id !== origin);
  const haveMoved = random.chance(0.7);
  for (const view of shown.filter(({ label }) => label)) {
    if (haveMoved) view.label = labels.get(origins.get(view.field.id) ?? "") ?? "Other";
    if (random.chance(0.05)) view.label = "Reworded";
  }
  const agreement = random.chance(isWrong ? 0.4 : 0.15) ? random.below(5) / 10 : 1;
  const comparison = { known, shown, twins: recogniseRecords(known, shown), agreement };
  const judged = known.filter((_, n) => shown[n]?.profile.filled);
  return choices(comparison, (old, next) => origins.get(next.field.id) === old.field.id, judged);
}

function seededRepair(wrapper: Wrapper, { reading }: Changed, random: Random): Omit<Choice, "site">[] {
  const known = knownFields(wrapper);
  const shown = shownFields(wrapper.records, reading);
  remark(shown, random);
  const meanings = scoreMeanings(wrapper, known, reading);
  const comparison = { known, shown, twins: recogniseRecords(known, shown), meanings };
  return choices(comparison, (old, next) => old.field.id === next.field.id, known);
}

/**
 * One choice for each old field, given that the others have their right fields. The options are the moves that `assign`
 * weighs: to take a free field or none, or another's field in exchange. So the margins that it gives are log-odds.
 */
function choices(
  comparison: Omit<Comparison, "shown"> & { shown: ShownField[] },
  isRight: IsRight,
  olds: readonly FieldView[],
): Omit<Choice, "site">[] {
  const filled = comparison.shown.filter(({ profile }) => profile.filled > 0);
  const judged = olds.filter(({ profile }) => profile.filled > 0);
  const featuresOf = (old: FieldView, next: ShownField | undefined): Features =>
    (next && pairFeatures(comparison, old, next)) || {};
  const rightFor = (old: FieldView): ShownField | undefined => {
    const right = filled.filter((next) => next.field.source === old.field.source && isRight(old, next));
    return best(right, (next) => Number(next.field.id === old.field.id));
  };
  const truth = new Map(judged.map((old) => [old, rightFor(old)]));
  return judged.flatMap((old) => {
    const own = truth.get(old);
    const others = filled.filter(
      (next) =>
        next.field.source === old.field.source && next.profile.seen !== own?.profile.seen && !isRight(old, next),
    );
    const moves = others.flatMap((next) => {
      const holder = judged.find((other) => truth.get(other) === next);
      if (!holder) return [featuresOf(old, next)];
      const taking = added(featuresOf(old, next), featuresOf(holder, next), -1);
      return own ? [added(taking, featuresOf(holder, own), 1)] : [taking];
    });
    const options = [featuresOf(old, own), ...moves, ...(own ? [{}] : [])];
    return options.length > 1 ? [{ options, right: [0] }] : [];
  });
}

function added(a: Features, b: Features, factor: number): Features {
  return Object.fromEntries(
    Object.keys({ ...a, ...b }).map((name) => [name, (a[name] ?? 0) + factor * (b[name] ?? 0)]),
  );
}

function tagged(site: string, task: Example["task"], found: readonly Omit<Choice, "site">[]): Example[] {
  return found.map((choice) => ({ ...choice, site, task }));
}

function study(labelled: LabelledPage): Lesson | undefined {
  const page = parsePage(labelled.page);
  try {
    const wrapper = learn(page) as Wrapper;
    const reading = readRecords(wrapper, page);
    return hasLabelledCount(reading, labelled) ? { labelled, page, wrapper, reading } : undefined;
  } catch (error) {
    if (error instanceof NoCollectionError) return undefined;
    throw error;
  }
}

function hasLabelledCount({ records }: Reading, labelled: LabelledPage): boolean {
  return Math.abs(records.length - labelled.records.length) <= 0.15 * labelled.records.length;
}

/** The wrapper as if it had seen only these records. */
function withBaseline(wrapper: Wrapper, reading: Reading): Wrapper {
  const { columns } = readHeaders(reading);
  const profiles = wrapper.fields.map((field) => [
    field.id,
    {
      ...profileValues(valuesOf(reading.records, field.id), field.type),
      ...placeOf(reading, field),
      column: columns.get(field.id),
    },
  ]);
  return { ...wrapper, fingerprint: { ...wrapper.fingerprint, fields: Object.fromEntries(profiles) } };
}

/** The labelled fields whose values these are. */
function labelsOf(values: ShownField["values"], { labelled: { records }, page }: Lesson): string[] {
  const hashes = new Set(values.map(hashCell));
  return [...new Set(records.flatMap(Object.keys))].filter((name) => {
    const resolved = (value: string): string =>
      name.endsWith("_url") ? (URL.parse(value, page.baseUrl)?.href ?? value) : value;
    const wanted = records.flatMap((record) => (record[name] ? hashCell(resolved(record[name])) : []));
    return share(wanted, (hash) => hashes.has(hash)) >= SAME;
  });
}

function holdsSame(a: ShownField, b: ShownField): boolean {
  const covers = (one: ShownField, other: ShownField): boolean =>
    share(one.hashes.filter(Boolean), (hash) => other.hashes.includes(hash)) >= SAME;
  return a === b || (covers(a, b) && covers(b, a));
}
