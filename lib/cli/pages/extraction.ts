import { GONE_STATUSES } from "../../crawl/answers.ts";
import type { ParsedPage } from "../../engine/dom/index.ts";
import { adaptToAnswer } from "../../engine/drift/index.ts";
import {
  displayOrder,
  type ExtractOptions,
  extract,
  findFurther,
  isItemWrapper,
  type LearnOptions,
  learn,
  learnAndExtract,
  type TableRules,
  type Wrapper,
} from "../../engine/records/index.ts";
import { spread } from "../../engine/values/index.ts";
import { typesOf } from "../../format/column-types.ts";
import type { Table } from "../../format/flat.ts";
import { EXIT, type Io } from "../io.ts";
import { addPageColumn } from "../views/extra-columns.ts";
import type { RecordWriter } from "../views/records.ts";
import { notFound } from "../views/words.ts";
import { type Extracted, extractPage } from "./extract-task.ts";
import type { Inputs } from "./inputs.ts";
import type { Source } from "./source.ts";
import { attempt, type Outcome } from "./tasks.ts";
import { type ListReader, type WalkSettings, walkList } from "./walk.ts";

export interface ExtractionSettings {
  /** Without one, it is learned from the first page that has a collection. */
  wrapper: Wrapper | undefined;
  learn: LearnOptions;
  extract: ExtractOptions;
  isForPerson: boolean;
  withPageColumn: boolean;
  jobs: number | undefined;
}

/** How many detail pages a wrapper is learned from. */
export const ITEM_SAMPLES = 10;

/** Takes pages through one wrapper into one output, and reports those that fail or drift. */
export class ExtractionRun {
  private readonly settings: ExtractionSettings;
  private readonly writer: RecordWriter;
  private readonly io: Io;
  private readonly remarked = new Set<string>();
  private rules: TableRules;
  /** A learned wrapper is finished, with its fingerprint, only if a second page needs it. */
  private wrapper: (() => Wrapper) | undefined;

  constructor(settings: ExtractionSettings, writer: RecordWriter, io: Io) {
    this.settings = settings;
    this.writer = writer;
    this.io = io;
    const { wrapper } = settings;
    this.rules = wrapper ?? { columns: [], fields: [] };
    this.wrapper = wrapper && (() => wrapper);
  }

  async addAll(sources: Source[]): Promise<void> {
    let done = 0;
    for (const source of sources) {
      if (this.wrapper && sources.length - done > 1) break;
      await this.report(attempt(source, (page) => this.learnOrExtract(page)));
      done++;
    }
    if (!this.wrapper || done === sources.length) return;
    const { eachPage } = await import("./threads.ts");
    const task = { kind: "extract", wrapper: this.wrapper(), options: this.settings.extract } as const;
    for await (const outcome of eachPage(sources.slice(done), task, extractPage, this.settings.jobs))
      await this.report(outcome);
  }

  /** Takes detail pages. Without a wrapper, it learns one from several of them, evenly spread. */
  async addItems(sources: Source[]): Promise<void> {
    const isGone = ({ status = 0 }: Source): boolean => GONE_STATUSES.has(status);
    for (const { name, status } of sources.filter(isGone))
      this.io.note(`${name}: The item is gone: the server answers ${status}.`);
    const pages = sources.filter((source) => !isGone(source));
    const samples = (this.wrapper ? [] : spread(pages, ITEM_SAMPLES)).flatMap((source) => {
      const outcome = attempt(source, (page) => page);
      return "result" in outcome ? outcome.result : [];
    });
    if (samples.length > 0) {
      const wrapper = learn(samples, this.settings.learn);
      this.rules = wrapper;
      this.wrapper = () => wrapper;
    }
    await this.addAll(pages);
  }

  /** Takes the pages of the list that starts at an address. */
  follow(start: string, settings: WalkSettings, inputs: Inputs): Promise<void> {
    const reader: ListReader = {
      read: (page, request) => (request.page > 1 ? this.extractAnswer(page) : this.learnOrExtract(page)),
      findFurther: (page, trail) => findFurther(this.wrapper?.() ?? [], page, trail),
      allRecords: (page, { records }) => {
        const { where, ...unconditional } = this.wrapper?.() ?? {};
        const isWhole = where === undefined && !this.settings.extract.tree;
        return isWhole ? records : extract(unconditional as Wrapper, page).records;
      },
      report: (outcome) => this.report(outcome),
    };
    return walkList(start, settings, reader, inputs, this.io);
  }

  /** A "Load more" may fetch JSON where its page had markup. */
  private extractAnswer(page: ParsedPage): Extracted {
    const read = this.learnOrExtract(page);
    const adapted = read.status === "drifted" && this.wrapper && adaptToAnswer(this.wrapper(), page);
    if (!adapted) return read;
    const extracted = extractPage({ kind: "extract", wrapper: adapted.wrapper, options: this.settings.extract }, page);
    return { ...extracted, missing: undefined, warnings: [adapted.notice, ...(extracted.warnings ?? [])] };
  }

  private learnOrExtract(page: ParsedPage): Extracted {
    const options = this.settings.extract;
    if (this.wrapper) return extractPage({ kind: "extract", wrapper: this.wrapper(), options }, page);
    const { extraction, rules, wrapper } = learnAndExtract(page, this.settings.learn, options);
    this.rules = rules;
    this.wrapper = once(wrapper);
    return { ...extraction, status: "unchanged", reasons: [] };
  }

  private async report(outcome: Outcome<Extracted>): Promise<void> {
    if ("failure" in outcome) return this.io.fail(outcome.failure);
    const { name } = outcome;
    this.io.warn(name, outcome.warnings);
    const { status, reasons, gone } = outcome.result;
    const wrapper = status === "blocked" ? this.wrapper?.() : undefined;
    if (wrapper)
      return this.io.fail(`${name}: This is not the ${isItemWrapper(wrapper) ? "item" : "list"}. ${reasons.join(" ")}`);
    if (status === "empty") this.io.note(`${name}: ${gone ? reasons.join(" ") : "The list is empty."}`);
    if (status === "drifted") {
      this.io.note(`tpgrid: ${name}: The layout has drifted, so its records may be wrong. See \`tpgrid repair\`.`);
      for (const reason of reasons) this.io.note(`  ${reason}`);
      this.io.exitCode = EXIT.drift;
    }
    this.remark(name, outcome.result);
    const { columns, records } = this.layOut(outcome.result, name);
    const { typed, tree } = this.settings.extract;
    await this.writer.write(columns, records, typed && !tree ? typesOf(this.rules.columns, records) : {}, name);
  }

  /** Each remark is made once, however many pages it holds for. */
  private remark(page: string, { missing, more, warnings = [] }: Extracted): void {
    for (const remark of [...(missing ? [notFound(missing)] : []), ...(more ? [goesOn(more)] : []), ...warnings]) {
      const kind = remark.replace(/: ".*"/, "");
      if (!this.remarked.has(kind)) this.io.warn(page, [remark]);
      this.remarked.add(kind);
    }
  }

  private layOut({ columns, records }: Table, page: string): Table {
    const { isForPerson, withPageColumn, extract } = this.settings;
    const table = { columns: isForPerson && !extract.tree ? displayOrder(this.rules) : columns, records };
    return withPageColumn ? addPageColumn(table, page) : table;
  }
}

function goesOn(sign: string): string {
  return `This is not the whole list: it shows that there is more (${sign}). From its URL, --pages follows it where a plain request can, and --render or --click in a browser.`;
}

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
