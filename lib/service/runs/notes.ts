// A worker keeps a run's frontier and its pages' records in memory, and stores them in one file when it records its
// progress. After a kill, the steps since then are done again from the kept pages.
import { randomUUID } from "node:crypto";
import { type Mark, prevails } from "../../crawl/request.ts";
import type { RunPage, RunRef } from "../../store/runs.ts";
import type { Claim } from "../jobs/frontier.ts";
import type { Objects } from "../ports.ts";
import type { RunRequest } from "./starts.ts";
import { getPageTable, getWorkFile, type PageTable, putWorkFile } from "./work-files.ts";

interface NotesFile {
  requests: RunRequest[];
  marks: [string, Mark][];
  /** As JSON by page number, of the pages read since the file before. */
  tables: Tables;
}

type Tables = Record<number, string>;

export class RunNotes {
  readonly #objects: Objects;
  readonly #ref: RunRef;
  #requests = new Map<string, RunRequest>();
  #marks = new Map<string, Mark>();
  readonly #files = new Map<string, Promise<Tables>>();
  #stored: string | undefined;
  /** The file that has yet to be stored. None while there is nothing new. */
  #draft: { id: string; tables: Tables } | undefined;

  private constructor(objects: Objects, ref: RunRef, stored: string | undefined) {
    this.#objects = objects;
    this.#ref = ref;
    this.#stored = stored;
  }

  /** @param stored What `save` last gave. */
  static async open(objects: Objects, ref: RunRef, stored: string | undefined): Promise<RunNotes> {
    const notes = new RunNotes(objects, ref, stored);
    if (!stored) return notes;
    const { requests, marks, tables } = await notes.#read(stored);
    notes.#requests = new Map(requests.map((request) => [request.position, request]));
    notes.#marks = new Map(marks);
    notes.#files.set(stored, Promise.resolve(tables));
    return notes;
  }

  /** Begins a lap. */
  restart(requests: RunRequest[]): void {
    this.#requests.clear();
    this.#marks.clear();
    this.add(requests);
  }

  /** Visited or not, in order. */
  requests(): RunRequest[] {
    return [...this.#requests.values()].sort((a, b) => (a.position < b.position ? -1 : 1));
  }

  /** The first request after a position. */
  waiting(after: string): RunRequest | undefined {
    return this.requests().find(({ position }) => position > after);
  }

  news<Each extends Claim>(claims: Each[]): Each[] {
    return claims.filter(({ key, mark }) => prevails(mark, this.#marks.get(key)));
  }

  add(requests: RunRequest[], claims: Claim[] = []): void {
    this.#edit();
    for (const request of requests) this.#requests.set(request.position, request);
    for (const { key, mark } of claims) this.#marks.set(key, mark);
  }

  /** Sets a page's records aside, and gives the file that will hold them. */
  putTable(page: number, json: string): string {
    const { id, tables } = this.#edit();
    tables[page] = json;
    return id;
  }

  async table({ number, reading }: RunPage): Promise<PageTable> {
    const id = reading?.notes;
    // The first release wrote a file for each page.
    if (!id) return getPageTable(this.#objects, this.#ref, number);
    if (!this.#files.has(id)) this.#files.set(id, this.#tablesIn(id));
    return JSON.parse((await this.#files.get(id))?.[number] ?? "");
  }

  /** Resolves to the latest file's id. */
  async save(): Promise<string | undefined> {
    if (!this.#draft) return this.#stored;
    const { id, tables } = this.#draft;
    const file: NotesFile = { requests: this.requests(), marks: [...this.#marks], tables };
    await putWorkFile(this.#objects, this.#ref, `notes-${id}`, JSON.stringify(file));
    [this.#stored, this.#draft] = [id, undefined];
    return id;
  }

  #edit(): { id: string; tables: Tables } {
    if (this.#draft) return this.#draft;
    this.#draft = { id: randomUUID().slice(-12), tables: {} };
    this.#files.set(this.#draft.id, Promise.resolve(this.#draft.tables));
    return this.#draft;
  }

  async #tablesIn(id: string): Promise<Tables> {
    try {
      return (await this.#read(id)).tables;
    } catch (error) {
      // The step's next try reads it again.
      this.#files.delete(id);
      throw error;
    }
  }

  async #read(id: string): Promise<NotesFile> {
    const json = await getWorkFile(this.#objects, this.#ref, `notes-${id}`);
    if (json === undefined) throw new Error(`The notes ${id} of run ${this.#ref.run} are gone.`);
    return JSON.parse(json);
  }
}
