import type { Row } from "../../engine/records/index.ts";
import { type ColumnTypes, mergeTypes } from "../../format/column-types.ts";
import { identityOf } from "../../service/records/cells.ts";
import type { RecordWriter } from "../views/records.ts";

/** A dataset with no server: several sites' records as one table, in which the first to have a key keeps it. */
export class Combiner {
  readonly #key: string[];
  readonly #seen = new Set<string>();
  readonly #columns = new Set<string>();
  readonly #records: object[] = [];
  #types: ColumnTypes = {};

  constructor(key: string[] = []) {
    this.#key = key;
  }

  writerFor(site: string): RecordWriter {
    return {
      write: async (columns, records, types) => {
        for (const column of columns) this.#columns.add(column);
        this.#types = mergeTypes([this.#types, types]);
        for (const record of records) {
          const identity = identityOf(record as Row, this.#key);
          if (!this.#seen.has(identity)) this.#records.push({ ...record, _site: site });
          if (identity) this.#seen.add(identity);
        }
      },
      end: async () => {},
    };
  }

  /** Last, since any site may decide a column's type. */
  async writeTo(output: RecordWriter): Promise<void> {
    if (this.#columns.size > 0) await output.write([...this.#columns, "_site"], this.#records, this.#types);
    await output.end();
  }
}
