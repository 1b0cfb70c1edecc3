import type { PageInput } from "../dom/page.ts";
import type { GridDiff } from "../schema/baseline/grid.ts";
import type { Wrapper } from "../schema/types.ts";
import type { ColumnType } from "../values/index.ts";

export type { AreaDiff, DiffRow, GridDiff } from "../schema/baseline/grid.ts";

export type Status = "unchanged" | "cosmetic" | "empty" | "blocked" | "drifted";

export interface Verdict {
  status: Status;
  /** Set where an item's page says that the item is no longer there. The status is then `empty`. */
  gone?: true;
  /** Sentences that name the column and what changed. None for `unchanged`. */
  reasons: string[];
  /** What a person should hear of though it holds nothing back: an emptied column, a new field, a reworded header. */
  notices: string[];
  /** One entry for each column. None where the page is `empty` or `blocked`. */
  columns: ColumnHealth[];
  diff: GridDiff;
}

export interface ColumnHealth {
  name: string;
  /** Whether trouble here holds the page. */
  matters: boolean;
  /**
   * Trouble makes a column that matters `broken`, and a minor one `emptied`: null in every record. One that is not
   * required, nor the title, link, price or date, is also `emptied` where the site has stopped showing it.
   */
  health: "ok" | "emptied" | "broken";
  /** What the trouble is, as a sentence. */
  reason?: string;
}

export interface Repair {
  /** The old columns, in their order, then the added ones. None where the page offers no records to learn from. */
  wrapper?: Wrapper;
  /** Whether it is safe to go on with nobody looking. */
  confident: boolean;
  /** Why it is not. */
  reasons: string[];
  /** What a person should hear of though it needs no look: the columns that are lost, or matched without certainty. */
  notices: string[];
  kept: string[];
  added: string[];
  /** These stay in the wrapper and are always null. */
  lost: string[];
  /** One entry for each old column. */
  mapping: ColumnMapping[];
  /** Every field of the new layout, in page order. */
  fields: RepairField[];
}

export interface RepairOptions {
  /**
   * A person's corrections: an old column's name to the `id` of one of `Repair.fields`, or to null for "it is gone".
   * Columns left out are matched as usual.
   */
  mapping?: Record<string, string | null>;
  /** For an item wrapper, more pages of the new layout. They show which of its texts vary. */
  others?: readonly PageInput[];
}

/** A field of the new layout. */
export interface RepairField {
  /** The same for the same wrapper and page. */
  id: string;
  type: ColumnType;
  samples: string[];
  /** The column that it fills in the repaired wrapper, or null if the user had dropped that column. */
  column: string | null;
}

/** Where an old column's values now come from. */
export interface ColumnMapping {
  column: string;
  type: ColumnType;
  /** Values from the old layout. */
  samples: string[];
  /** Null for a lost column. */
  field: RepairField | null;
  /** Whether the evidence leaves no other reading. */
  sure: boolean;
  /** Such as "same header or label" and "same link shape". */
  evidence: string[];
}
