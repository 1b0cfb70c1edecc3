import { hash } from "node:crypto";
import { type ListPage, listRequest, turnPage } from "../../crawl/list.ts";
import type { ParsedPage } from "../../engine/dom/index.ts";
import {
  displayOrder,
  type ExtractOptions,
  type LearnOptions,
  learnAndExtract,
  type TableRules,
  type Wrapper,
} from "../../engine/records/index.ts";
import { typesOf } from "../../format/column-types.ts";
import type { Table } from "../../format/flat.ts";
import { EXIT, type Io } from "../io.ts";
import { addPageColumn } from "../views/extra-columns.ts";
import type { RecordWriter } from "../views/records.ts";
import { counted, notFound } from "../views/words.ts";
import { type Extracted, extractPage } from "./extract-task.ts";
import type { Inputs } from "./inputs.ts";
import type { Source } from "./source.ts";
import { attempt, type Outcome } from "./tasks.ts";

export interface ExtractionSettings {
  /** Without one, it is learned from the first page that has a collection. */
  wrapper: Wrapper | undefined;
  learn: LearnOptions;
  extract: ExtractOptions;
  isForPerson: boolean;
  withPageColumn: boolean;
  jobs: number | undefined;
}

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

  /** Follows next-page links from an address, as far as they stay on its host and the pages are sound. */
  async follow(start: string, maxPages: number, inputs: Inputs): Promise<void> {
    const seen = new Set<string>();
    const unseen = (traces: string[]): string[] => traces.filter((trace) => !seen.has(trace));
    for (let request = listRequest(withoutFragment(start), "start", 0, 1); ; ) {
      const source = await inputs.fetch(request.url);
      const outcome = attempt(source, (page) => this.learnOrExtract(page));
      if ("failure" in outcome) return this.report(outcome);
      const { records, status } = outcome.result;
      const page = listPage(source.url ?? request.url, outcome.result, this.rules.where !== undefined);
      const { isNew, traces, next } = await turnPage(request, page, { unseen });
      const isSound = status === "unchanged" || status === "cosmetic";
      if (isSound && !isNew) return;
      for (const trace of traces) seen.add(trace);
      await this.report(outcome);
      if (maxPages === 1) return;
      this.io.note(`Page ${request.page}: ${counted(records.length, "record")} from ${page.finalUrl}`);
      if (!isSound || !next) return;
      if (next.page > maxPages) return this.io.note(`Stopped after ${maxPages} pages. The next is ${next.url}`);
      if (URL.parse(next.url)?.hostname !== URL.parse(page.finalUrl)?.hostname) {
        return this.io.note(`The next page is on another host, and is not followed: ${next.url}`);
      }
      request = next;
    }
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
    const { status, reasons } = outcome.result;
    if (status === "blocked") return this.io.fail(`${name}: This is not the list. ${reasons.join(" ")}`);
    if (status === "empty") this.io.note(`${name}: The list is empty.`);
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
  private remark(page: string, { missing, warnings = [] }: Extracted): void {
    for (const remark of [...(missing ? [notFound(missing)] : []), ...warnings]) {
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

/** Records that a condition has filtered cannot tell one page from another, so the address must. */
function listPage(finalUrl: string, { records, next, status }: Extracted, isFiltered: boolean): ListPage {
  const digest = hash("sha256", isFiltered ? finalUrl : JSON.stringify(records));
  return { finalUrl, digest: status === "empty" ? undefined : digest, next: next && withoutFragment(next) };
}

function withoutFragment(url: string): string {
  return url.split("#", 1)[0] ?? url;
}

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
