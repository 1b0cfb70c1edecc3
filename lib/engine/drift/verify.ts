import type { PageInput } from "../dom/page.ts";
import { readPairs } from "../grid/pairs.ts";
import { flatten } from "../model/statistics.ts";
import { tabulate, typedRows } from "../records/extract.ts";
import { isItemWrapper } from "../records/item/read.ts";
import { readAreas } from "../schema/baseline/areas.ts";
import { diffArea } from "../schema/baseline/grid.ts";
import { type Fingerprint, fingerprintOf, mergeFingerprints, takeFingerprint } from "../schema/baseline.ts";
import { columnsOf } from "../schema/rules.ts";
import type { Column, Extraction, ExtractOptions, Reading, Row, TypedRow, Wrapper } from "../schema/types.ts";
import { readWrapper } from "../schema/validate.ts";
import type { Locale } from "../values/index.ts";
import { baselineOf, type Examination, examine, parseOrBlank } from "./examine.ts";
import { type Inspection, withFields } from "./inspection.ts";
import { examineItem } from "./item/examine.ts";
import type { GridDiff, Status, Verdict } from "./types.ts";

export interface VerifiedExtraction<R = Row> {
  verdict: Verdict;
  /** What the wrapper reads, right or wrong: trust it only where the verdict is `unchanged` or `cosmetic`. */
  extraction: Extraction<R>;
}

/** What verifying a list and verifying an item both come to. */
interface Judgement {
  findings: Omit<Verdict, "diff">;
  wrapper: Wrapper;
  fingerprint: Fingerprint;
  reading: Reading;
  diff: () => GridDiff;
}

/** The verdict, the texts, the typed values and, if it `grows`, the wrapper's next baseline, from one reading of the page. */
export function verifyAndRead(
  wrapper: Wrapper,
  page: PageInput,
  { grows, ...locale }: Locale & { grows: boolean },
): VerifiedExtraction & { typed: ReturnType<typeof typedRows>; baseline: Fingerprint | undefined } {
  const judgement = judge(wrapper, page);
  const [rules, reading] = [judgement.wrapper, trustedReading(judgement)];
  return {
    verdict: verdictOf(judgement),
    extraction: tabulate(rules, reading, locale),
    typed: typedRows(rules, reading, locale),
    baseline: grows ? grow(wrapper, judgement).fingerprint : undefined,
  };
}

/** Tells whether a wrapper still fits a page. */
export function verify(wrapper: Wrapper, page: PageInput): Verdict {
  return verdictOf(judge(wrapper, page));
}

/** `verify` and `extract` from one reading of the page. */
export function verifyAndExtract(
  wrapper: Wrapper,
  page: PageInput,
  options?: ExtractOptions & { typed?: false },
): VerifiedExtraction;
export function verifyAndExtract(
  wrapper: Wrapper,
  page: PageInput,
  options: ExtractOptions,
): VerifiedExtraction<TypedRow>;
export function verifyAndExtract(
  wrapper: Wrapper,
  page: PageInput,
  options: ExtractOptions = {},
): VerifiedExtraction<TypedRow> {
  const judgement = judge(wrapper, page);
  const extraction = tabulate(judgement.wrapper, trustedReading(judgement), options);
  return { verdict: verdictOf(judgement), extraction };
}

/** Adds a page to a wrapper's baseline. A page that is not accepted leaves the wrapper as it is. */
export function growBaseline(wrapper: Wrapper, page: PageInput): Wrapper {
  return grow(wrapper, judge(wrapper, page));
}

function judge(given: Wrapper, input: PageInput): Judgement {
  const wrapper = readWrapper(given);
  if (!isItemWrapper(wrapper)) {
    const { inspection, successors, status, reasons, notices, columns } = examine(wrapper, input);
    const findings = { status, reasons, notices, columns };
    const { reading, fingerprint } = inspection;
    return { findings, wrapper, fingerprint, reading, diff: () => diffList(findings.status, inspection, successors) };
  }
  const { reading, ...findings } = examineItem(wrapper, parseOrBlank(input));
  const fingerprint = baselineOf(wrapper, reading);
  return { findings, wrapper, fingerprint, reading, diff: () => diffItem(fingerprint, reading) };
}

/** Without the emptied columns' values. A "no results" row is not a record. */
function trustedReading(judgement: Judgement): Reading {
  const { reading, findings } = judgement;
  const emptied = emptiedFields(judgement);
  if (findings.status === "empty") return { ...reading, records: [] };
  return emptied.size === 0 ? reading : withFields(reading, (id) => !emptied.has(id));
}

function grow(wrapper: Wrapper, judgement: Judgement): Wrapper {
  const { findings, reading, fingerprint } = judgement;
  if (!fingerprintOf(wrapper) || (findings.status !== "unchanged" && findings.status !== "cosmetic")) return wrapper;
  return {
    ...wrapper,
    fingerprint: mergeFingerprints(fingerprint, takeFingerprint([reading]), emptiedFields(judgement)),
  };
}

/** Where a column that holds the page shares a field with an emptied one, its values are left to be seen. */
function emptiedFields({ wrapper, findings: { columns } }: Judgement): Set<string> {
  const fieldsOf = (wanted: string): string[] =>
    columnsOf(wrapper).flatMap(({ fields }: Column, n) => (columns[n]?.health === wanted ? fields : []));
  const held = fieldsOf("broken");
  return new Set(fieldsOf("emptied").filter((id) => !held.includes(id)));
}

function verdictOf({ findings, wrapper, diff }: Judgement): Verdict {
  return { ...findings, columns: findings.columns.slice(0, wrapper.columns.length), diff: diff() };
}

function diffList(status: Status, inspection: Inspection, successors: Examination["successors"]): GridDiff {
  const { fingerprint, reading } = inspection;
  // Where the wrapper reads nothing, the data area is where the records seem to have gone.
  const successor = status === "drifted" && reading.records.length === 0 ? successors()[0]?.reading : undefined;
  const areas = successor ? readAreas(successor) : inspection.areas;
  return {
    records: { before: fingerprint.records, after: areas.records.length },
    data: diffArea(fingerprint.data, flatten(areas.records)),
    elsewhere: successor ? diffArea(fingerprint.elsewhere, areas.elsewhere) : inspection.frame,
  };
}

/** All of an item's page is its data area. */
function diffItem({ records, data, elsewhere }: Fingerprint, reading: Reading): GridDiff {
  return {
    records: { before: records, after: reading.records.length },
    data: diffArea(data, readPairs(reading.page.document)),
    elsewhere: diffArea(elsewhere, []),
  };
}
