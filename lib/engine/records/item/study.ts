import type { ParsedPage } from "../../dom/page.ts";
import { NoCollectionError } from "../../errors.ts";
import { findAbsence, findWithdrawal } from "./absence.ts";
import { alignFacts, type Candidate } from "./align.ts";
import { castRoles } from "./casting.ts";
import { type Profile, profileAll } from "./profile.ts";
import { readSheet } from "./sheet.ts";
import type { Sheet } from "./types.ts";

/** All that some sample pages could give. */
export interface Study {
  sheets: Sheet[];
  roles: Candidate[];
  profiles: Profile[];
}

/** @throws NoCollectionError where no page shows an item. */
export function studyItems(pages: readonly ParsedPage[]): Study {
  const all = pages.map(readSheet);
  const absences = all.map((sheet) => findAbsence(sheet, true));
  const shown = all.filter((_, n) => !absences[n]);
  if (shown.length === 0)
    throw new NoCollectionError(`The page shows no item: it says ${JSON.stringify(absences[0]?.text)}.`);
  const offered = shown.filter((sheet) => !findWithdrawal(sheet));
  // One item given twice would make all its values look like the template's.
  const textOf = ({ shown: facts, stated }: Sheet): string =>
    (facts.length > 0 ? facts : stated).map(({ value }) => value).join();
  const sheets = [...new Map((offered.length > 0 ? offered : shown).map((sheet) => [textOf(sheet), sheet])).values()];
  return { sheets, roles: castRoles(sheets), profiles: profileAll(alignFacts(sheets), sheets) };
}
