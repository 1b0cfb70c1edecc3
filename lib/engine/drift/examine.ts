import { type PageInput, type ParsedPage, parsePage } from "../dom/page.ts";
import { BadPageError } from "../errors.ts";
import { readRecords } from "../records/read.ts";
import type { Stray } from "../schema/baseline/unread.ts";
import { type Fingerprint, fingerprintOf, pathOf, takeFingerprint } from "../schema/baseline.ts";
import type { Column, Reading, Wrapper } from "../schema/types.ts";
import { profileValues } from "../values/profile.ts";
import { explainAbsence, findPlainAbsence } from "./absence.ts";
import { checkKeys } from "./answers.ts";
import { findCosmetics, findNovelties } from "./changes.ts";
import { findMisread, judgeColumns, judgeFields } from "./health.ts";
import { type Importance, importanceOf, weighColumns } from "./importance.ts";
import { type Inspection, inspect } from "./inspection.ts";
import { checkPlace, describeMissed, findMissed } from "./reach.ts";
import { checkShift } from "./shift.ts";
import { findSuccessors, type Successor, secondOpinion } from "./successors.ts";
import type { ColumnHealth, Verdict } from "./types.ts";
import { quote } from "./wording.ts";

/** A verdict, with what it was reached from. */
export interface Examination extends Omit<Verdict, "diff"> {
  inspection: Inspection;
  importance: Map<Column, Importance>;
  /** The page's own collections, which are looked for when they are first wanted. */
  successors: () => Successor[];
  /** The records that stand unread beside those that the wrapper reads. */
  missed: Stray[];
  /** What shows that a table's cells are not under their headers. */
  shift: string | undefined;
}

type Basis = Omit<Examination, keyof Verdict>;

const NAMED_COLUMNS = 6;
/** The share of the records' classes that must remain. */
const FEW_LOST = 0.8;

/** The wrapper is one that `readWrapper` gave. */
export function examine(checked: Wrapper, input: PageInput): Examination {
  const inspection = inspectPage(checked, parseOrBlank(input));
  const importance = weighColumns(checked, inspection.known);
  let found: Successor[] | undefined;
  const successors = (): Successor[] => {
    found ??= findSuccessors(inspection);
    return found;
  };
  const [missed, shift] = [findMissed(inspection, inspection), checkShift(inspection)];
  const basis = { inspection, importance, successors, missed, shift };
  const verdict = judge(basis);
  return { ...verdict, notices: [...(inspection.reading.page.warnings ?? []), ...verdict.notices], ...basis };
}

export function inspectPage(wrapper: Wrapper, page: ParsedPage): Inspection {
  const reading = readRecords(wrapper, page);
  return inspect({ ...wrapper, fingerprint: baselineOf(wrapper, reading) }, reading);
}

function judge({ inspection, importance, successors, missed, shift }: Basis): Omit<Verdict, "diff"> {
  const { wrapper, reading } = inspection;
  const plain = findPlainAbsence(inspection);
  if (plain) return { status: plain.status, reasons: [plain.reason], notices: [], columns: [] };

  const isVoid = reading.records.length === 0;
  const troubles = judgeFields(inspection, importance);
  const novelties = isVoid ? [] : findNovelties(inspection);
  const isSuspect = [...troubles.suspects].some(({ field }) => importanceOf(field.id, importance) !== "minor");
  const needsOpinion = !isVoid && !reading.path && (isSuspect || hasNewMarkup(inspection) || novelties.length > 0);
  const successor = needsOpinion ? secondOpinion(inspection, successors) : undefined;
  const misread = successor ? findMisread(inspection, troubles, successor) : new Map();
  const health = judgeColumns(inspection, importance, troubles.faults, misread);

  const strays = describeMissed(missed, reading);
  const findings = isVoid
    ? [`The wrapper finds no records, so ${listColumns(wrapper)} would be empty.`]
    : [
        strays && `The wrapper ${strays}.`,
        checkPlace(inspection, successor),
        shift,
        checkKeys(inspection),
        ...reasonsOf(health, "broken"),
      ].flatMap((finding) => finding ?? []);
  const absence = explainAbsence(inspection, findings.length > 0, successors);
  if (absence) return { status: absence.status, reasons: [absence.reason], notices: [], columns: [] };

  const notices = isVoid ? [] : [...reasonsOf(health, "emptied"), ...novelties];
  const reasons = findings.length > 0 ? findings : [...notices, ...findCosmetics(inspection)];
  const status = findings.length > 0 ? "drifted" : reasons.length > 0 ? "cosmetic" : "unchanged";
  return { status, reasons, notices, columns: health };
}

/** A page's own id on a container, or one class that went with the data, is no new markup. */
function hasNewMarkup({ fingerprint, reading, moved, lostClasses, agreement = 1 }: Inspection): boolean {
  const tagsOf = (path: string): string => path.replace(/[#.]\S+/g, "");
  const isElsewhere =
    moved && tagsOf(pathOf(reading.records[0]?.elements[0]?.parent)) !== tagsOf(fingerprint.container);
  return isElsewhere || (lostClasses.length > 0 && (moved || agreement < FEW_LOST));
}

/** A wrapper written by hand expects the page's own structure, and knows nothing of its values. */
export function baselineOf(wrapper: Wrapper, reading: Reading): Fingerprint {
  const [fingerprint, fields] = [fingerprintOf(wrapper), wrapper.fields];
  const unknown = fields.map(({ id, type }) => [
    id,
    fingerprint?.fields[id] ?? { ...profileValues([], type), flaws: {} },
  ]);
  return { ...(fingerprint ?? { ...takeFingerprint([reading]), notices: [] }), fields: Object.fromEntries(unknown) };
}

function reasonsOf(columns: readonly ColumnHealth[], wanted: ColumnHealth["health"]): string[] {
  return columns.flatMap(({ health, reason }) => (health === wanted && reason ? [reason] : []));
}

function listColumns({ columns }: Wrapper): string {
  const named = columns.slice(0, NAMED_COLUMNS).map(({ name }) => quote(name));
  return columns.length > named.length
    ? `${named.join(", ")} and ${columns.length - named.length} more`
    : named.join(", ");
}

/** A download of no bytes is a verdict, not an error. */
export function parseOrBlank(input: PageInput): ParsedPage {
  try {
    return parsePage(input);
  } catch (error) {
    if (error instanceof BadPageError && error.code === "empty-page") return parsePage({ html: "<html></html>" });
    throw error;
  }
}
