import type { PageInput } from "../dom/page.ts";
import { tabulate } from "../records/extract.ts";
import { readAreas } from "../schema/baseline/areas.ts";
import { diffArea } from "../schema/baseline/grid.ts";
import { mergeFingerprints, takeFingerprint } from "../schema/baseline.ts";
import { columnsOf } from "../schema/rules.ts";
import type { Column, Extraction, ExtractOptions, Reading, Row, TypedRow, Wrapper } from "../schema/types.ts";
import type { Locale } from "../values/index.ts";
import { type Examination, examine } from "./examine.ts";
import { withFields } from "./inspection.ts";
import type { Verdict } from "./types.ts";

export interface VerifiedExtraction<R = Row> {
  verdict: Verdict;
  /** What the wrapper reads, right or wrong: trust it only where the verdict is `unchanged` or `cosmetic`. */
  extraction: Extraction<R>;
}

/** The verdict, the texts, the typed values and, if it `grows`, the wrapper's next baseline, from one reading of the page. */
export function verifyAndRead(
  wrapper: Wrapper,
  page: PageInput,
  { grows, ...locale }: Locale & { grows: boolean },
): VerifiedExtraction & { typed: Extraction<TypedRow>; baseline: Wrapper["fingerprint"] } {
  const examination = examine(wrapper, page);
  const [rules, reading] = [examination.inspection.wrapper, trustedReading(examination)];
  return {
    verdict: verdictOf(examination),
    extraction: tabulate(rules, reading, locale),
    typed: tabulate(rules, reading, { ...locale, typed: true }),
    baseline: grows ? grow(wrapper, examination).fingerprint : undefined,
  };
}

/** Tells whether a wrapper still fits a page. */
export function verify(wrapper: Wrapper, page: PageInput): Verdict {
  return verdictOf(examine(wrapper, page));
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
  const examination = examine(wrapper, page);
  const extraction = tabulate(examination.inspection.wrapper, trustedReading(examination), options);
  return { verdict: verdictOf(examination), extraction };
}

/** Adds a page to a wrapper's baseline. A page that is not accepted leaves the wrapper as it is. */
export function growBaseline(wrapper: Wrapper, page: PageInput): Wrapper {
  return grow(wrapper, examine(wrapper, page));
}

/** Without the emptied columns' values. A "no results" row is not a record. */
function trustedReading(examination: Examination): Reading {
  const { reading } = examination.inspection;
  const emptied = emptiedFields(examination);
  if (examination.status === "empty") return { ...reading, records: [] };
  return emptied.size === 0 ? reading : withFields(reading, (id) => !emptied.has(id));
}

function grow(wrapper: Wrapper, examination: Examination): Wrapper {
  const { status, inspection } = examination;
  if (!wrapper.fingerprint || (status !== "unchanged" && status !== "cosmetic")) return wrapper;
  const seen = takeFingerprint([inspection.reading]);
  return { ...wrapper, fingerprint: mergeFingerprints(inspection.fingerprint, seen, emptiedFields(examination)) };
}

/** Where a column that holds the page shares a field with an emptied one, its values are left to be seen. */
function emptiedFields({ inspection, columns }: Examination): Set<string> {
  const fieldsOf = (wanted: string): string[] =>
    columnsOf(inspection.wrapper).flatMap(({ fields }: Column, n) => (columns[n]?.health === wanted ? fields : []));
  const held = fieldsOf("broken");
  return new Set(fieldsOf("emptied").filter((id) => !held.includes(id)));
}

function verdictOf({ status, reasons, notices, columns, inspection, successors }: Examination): Verdict {
  const { wrapper, fingerprint, reading } = inspection;
  // Where the wrapper reads nothing, the data area is where the records seem to have gone.
  const successor = status === "drifted" && reading.records.length === 0 ? successors()[0]?.reading : undefined;
  const areas = successor ? readAreas(successor) : inspection.areas;
  const diff = {
    records: { before: fingerprint.records, after: areas.records.length },
    data: diffArea(fingerprint.data, areas.records.flat()),
    elsewhere: successor ? diffArea(fingerprint.elsewhere, areas.elsewhere) : inspection.frame,
  };
  return { status, reasons, notices, columns: columns.slice(0, wrapper.columns.length), diff };
}
