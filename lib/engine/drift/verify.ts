import { type PageInput, type ParsedPage, parsePage } from "../dom/page.ts";
import { BadPageError } from "../errors.ts";
import { tabulate } from "../records/extract.ts";
import { readRecords } from "../records/read.ts";
import { type Areas, readAreas } from "../schema/baseline/areas.ts";
import { cutOffReason } from "../schema/baseline/ending.ts";
import { diffArea } from "../schema/baseline/grid.ts";
import { isNotice } from "../schema/baseline/messages.ts";
import { type Fingerprint, mergeFingerprints, takeFingerprint } from "../schema/baseline.ts";
import type { Extraction, ExtractOptions, LearnedWrapper, Reading, Row, TypedRow, Wrapper } from "../schema/types.ts";
import { readWrapper } from "../schema/validate.ts";
import { isEmptyList } from "../sources/embedded/index.ts";
import { explainAbsence, messageInPlace } from "./absence.ts";
import { type Candidate, rankCandidates } from "./candidates.ts";
import { weighColumns } from "./importance.ts";
import { fillOf, type Inspection, inspect } from "./inspection.ts";
import { checkCosmetics, checkStructure } from "./structure-checks.ts";
import type { ColumnHealth, GridDiff, Verdict } from "./types.ts";
import { findFaults } from "./value-checks.ts";
import { quote } from "./wording.ts";

const NAMED_COLUMNS = 6;

export interface VerifiedExtraction<R = Row> {
  verdict: Verdict;
  /** What the wrapper reads, right or wrong: trust it only where the verdict is `unchanged` or `cosmetic`. */
  extraction: Extraction<R>;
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
  const verdict = verdictOf(examination);
  const reading = withoutEmptied(wrapper, examination.inspection.reading, verdict.columns);
  // A "no results" row is not a record.
  return {
    verdict,
    extraction: tabulate(
      examination.wrapper,
      verdict.status === "empty" ? { ...reading, records: [] } : reading,
      options,
    ),
  };
}

/** Adds a page to a wrapper's baseline. A page that is not accepted leaves the wrapper as it is. */
export function growBaseline(wrapper: Wrapper, page: PageInput): Wrapper {
  const { status, columns, inspection } = examine(wrapper, page);
  if (!wrapper.fingerprint || (status !== "unchanged" && status !== "cosmetic")) return wrapper;
  const fingerprint = mergeFingerprints(
    inspection.fingerprint,
    takeFingerprint([inspection.reading]),
    emptiedFields(wrapper, columns),
  );
  return { ...wrapper, fingerprint };
}

function emptiedFields({ columns }: Wrapper, health: readonly ColumnHealth[]): Set<string> {
  return new Set(columns.flatMap(({ fields }, n) => (health[n]?.health === "emptied" ? fields : [])));
}

function withoutEmptied(wrapper: Wrapper, reading: Reading, health: readonly ColumnHealth[]): Reading {
  const emptied = emptiedFields(wrapper, health);
  if (emptied.size === 0) return reading;
  const records = reading.records.map((record) => ({
    ...record,
    cells: Object.fromEntries(Object.entries(record.cells).filter(([id]) => !emptied.has(id))),
  }));
  return { ...reading, records };
}

export interface Examination extends Omit<Verdict, "diff"> {
  wrapper: LearnedWrapper;
  inspection: Inspection;
  /** The page's own collections. Looking for them costs as much as learning, so a page that fits never does. */
  candidates: () => Candidate[];
}

export function examine(given: Wrapper, input: PageInput): Examination {
  const checked = readWrapper(given);
  const reading = readRecords(checked, parseOrBlank(input));
  // A wrapper written by hand has only this page to go by.
  const wrapper = { ...checked, fingerprint: checked.fingerprint ?? takeFingerprint([reading]) };
  const inspection = inspect(wrapper, reading, readAreas(reading));
  let ranked: Candidate[] | undefined;
  const candidates = (): Candidate[] => {
    ranked ??= rankCandidates(wrapper, inspection);
    return ranked;
  };
  const columns = judgeColumns(wrapper, inspection);
  const { status, reasons } = judge(wrapper, inspection, columns, candidates);
  const shown = status === "empty" || status === "blocked" ? [] : columns;
  const notices = [...(reading.page.warnings ?? []), ...reasonsOf(shown, "emptied")];
  return { status, reasons, notices, columns: shown, wrapper, inspection, candidates };
}

function verdictOf({ wrapper, inspection, candidates, ...verdict }: Examination): Verdict {
  const { fingerprint, reading, areas } = inspection;
  // Where the wrapper reads nothing, the data area is where the records seem to have gone.
  const successor = verdict.status === "drifted" && reading.records.length === 0 ? candidates()[0]?.reading : undefined;
  return { ...verdict, diff: diffGrids(fingerprint, successor ? readAreas(successor) : areas) };
}

function diffGrids({ records, data, elsewhere }: Fingerprint, areas: Areas): GridDiff {
  return {
    records: { before: records, after: areas.records.length },
    data: diffArea(data, areas.records.flat()),
    elsewhere: diffArea(elsewhere, areas.elsewhere),
  };
}

function judgeColumns(wrapper: LearnedWrapper, inspection: Inspection): ColumnHealth[] {
  const faults = [...findFaults(inspection)];
  const importance = weighColumns(wrapper);
  return wrapper.columns.map(({ name }, n) => {
    const matters = importance[n] !== "minor";
    const fault =
      inspection.reading.records.length === 0
        ? "has no values"
        : faults.find(([{ column }]) => column?.name === name)?.[1];
    if (!fault) return { name, matters, health: "ok" };
    return { name, matters, health: matters ? "broken" : "emptied", reason: `Column ${quote(name)} ${fault}.` };
  });
}

function reasonsOf(columns: readonly ColumnHealth[], wanted: ColumnHealth["health"]): string[] {
  return columns.flatMap(({ health, reason }) => (health === wanted && reason ? [reason] : []));
}

function judge(
  wrapper: Wrapper,
  inspection: Inspection,
  columns: ColumnHealth[],
  candidates: () => Candidate[],
): Pick<Verdict, "status" | "reasons"> {
  const { fingerprint, reading } = inspection;
  if (!reading.page.source.includes("<")) {
    return { status: "blocked", reasons: [`The page is not HTML: it says ${quote(reading.page.source.trim())}.`] };
  }
  const cutOff = cutOffReason(reading.page, fingerprint.ending);
  if (cutOff) return { status: "blocked", reasons: [`The download was cut off: ${cutOff}.`] };

  if (
    reading.records.length === 0 &&
    wrapper.records.kind === "embedded" &&
    isEmptyList(reading.page, wrapper.records.locator)
  ) {
    return { status: "empty", reasons: ["The page's embedded data has an empty list where the records were."] };
  }

  const findings =
    reading.records.length === 0
      ? [`The wrapper finds no records, so ${listColumns(wrapper)} would be empty.`]
      : [...checkStructure(inspection), ...reasonsOf(columns, "broken")];
  const isSuspect = findings.length > 0 || isMessage(inspection);
  const absence = messageInPlace(inspection) ?? (isSuspect ? explainAbsence(inspection, candidates) : undefined);
  if (absence) return { status: absence.status, reasons: [absence.reason] };
  if (findings.length > 0) return { status: "drifted", reasons: findings };
  const reasons = [...reasonsOf(columns, "emptied"), ...checkCosmetics(inspection)];
  return { status: reasons.length > 0 ? "cosmetic" : "unchanged", reasons };
}

function listColumns({ columns }: Wrapper): string {
  const named = columns.slice(0, NAMED_COLUMNS).map(({ name }) => quote(name));
  return columns.length > named.length
    ? `${named.join(", ")} and ${columns.length - named.length} more`
    : named.join(", ");
}

/** One or two records are too few for the checks, and may be a message that stands where records would. */
function isMessage({ reading, fields, areas }: Inspection): boolean {
  if (reading.records.length > 2) return false;
  const steady = fields.filter(({ before }) => fillOf(before) === 1);
  if (steady.filter(({ now }) => now.filled === 0).length >= steady.length / 2) return true;
  return areas.records.some((pairs) => pairs.length === 1 && isNotice("empty", pairs[0]?.text ?? ""));
}

/** A download of no bytes is a verdict, not an error. */
function parseOrBlank(input: PageInput): ParsedPage {
  try {
    return parsePage(input);
  } catch (error) {
    if (error instanceof BadPageError && error.code === "empty-page") return parsePage({ html: "<html></html>" });
    throw error;
  }
}
