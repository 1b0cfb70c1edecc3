import { createReadStream, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { pageRequest } from "../../crawl/start.ts";
import type { ParsedPage } from "../../engine/dom/index.ts";
import { TpgridError } from "../../engine/errors.ts";
import {
  expectOk,
  FetchError,
  type Fetcher,
  type HttpRequest,
  openFetcher,
  type Rendering,
  renderOptions,
  requestOf,
  SharedBrowser,
} from "../../fetch/index.ts";
import { UsageError } from "../errors.ts";
import type { Io } from "../io.ts";
import { type BrowserOptions, type FetchingOptions, fetcherOptions, renderSetting } from "./fetching.ts";
import { type RequestOptions, startSettings } from "./requests.ts";
import { describeFailure, openSource, readStream, type Source } from "./source.ts";

export interface InputOptions extends FetchingOptions, RequestOptions, BrowserOptions {
  browser?: string;
  /** The pages are no lists, so a browser need neither wait for one nor scroll. */
  item?: boolean;
  /** The command's arguments. */
  given?: string[];
  url?: string;
  fetchedAt?: string;
  encoding?: string;
}

export function isWebAddress(argument: string): boolean {
  return /^https?:\/\//i.test(argument);
}

/** Turns a command's PAGE arguments into sources. A page that cannot be had is a source too, which fails when opened. */
export class Inputs {
  private readonly options: InputOptions;
  private readonly io: Io;
  private readonly browser: SharedBrowser;
  private fetcher: Promise<Fetcher> | undefined;
  private stdinTaken = false;

  constructor(options: InputOptions, io: Io) {
    this.options = options;
    this.io = io;
    this.browser = new SharedBrowser(options.browser);
  }

  /** Lends out inputs, and closes their connections afterwards. */
  static async use<T>(options: InputOptions, io: Io, work: (inputs: Inputs) => Promise<T>): Promise<T> {
    const inputs = new Inputs(options, io);
    try {
      return await work(inputs);
    } finally {
      await inputs.browser.close();
      await inputs.fetcher?.then((fetcher) => fetcher.close());
    }
  }

  async all(args: string[]): Promise<Source[]> {
    const sources: Source[][] = [];
    for (const argument of args) sources.push(await this.expand(argument));
    return sources.flat();
  }

  /** One source, or a folder's many. */
  async expand(argument: string): Promise<Source[]> {
    if (isWebAddress(argument)) return [await this.start(argument)];
    const name = argument === "-" ? "standard input" : argument;
    try {
      if (argument === "-") return [this.local(name, { bytes: await this.readStdin() })];
      return await this.expandPath(argument.startsWith("file://") ? fileURLToPath(argument) : argument);
    } catch (error) {
      if (error instanceof UsageError) throw error;
      return [{ name, content: { failure: describeFailure(name, error) } }];
    }
  }

  /** An address that the user gave, asked for with the user's form or body. */
  start(url: string): Promise<Source> {
    return this.fetch(URL.canParse(url) ? pageRequest(url, startSettings(this.options)) : url);
  }

  async fetch(request: HttpRequest | string): Promise<Source> {
    const { url } = requestOf(request);
    const fetcher = await this.open();
    try {
      const { url: finalUrl, body, headers, fetchedAt, rendering } = expectOk(await fetcher.fetch(request));
      if (rendering) this.tell(url, rendering);
      return {
        name: url,
        content: { bytes: body },
        url: finalUrl,
        headers,
        fetchedAt,
        encoding: this.options.encoding,
      };
    } catch (error) {
      const status = error instanceof FetchError ? error.response?.status : undefined;
      return { name: url, status, content: { failure: describeFailure(url, error) } };
    }
  }

  /** The command's one fetcher, with its headers, login and proxy. */
  open(): Promise<Fetcher> {
    const { given = [], url = "", encoding, item } = this.options;
    const starts = [...given, url].filter(isWebAddress).flatMap((address) => URL.parse(address)?.href ?? []);
    this.fetcher ??= fetcherOptions(this.options, starts, startSettings(this.options).request).then((options) =>
      openFetcher({
        ...options,
        render: renderOptions(renderSetting(this.options), {
          renderer: this.browser,
          encoding,
          expects: item ? "page" : "list",
        }),
        onRetry: (error, waitMs) => this.io.note(`${error.message} Trying again in ${Math.ceil(waitMs / 1000)} s.`),
      }),
    );
    return this.fetcher;
  }

  private tell(url: string, { cut, notices }: Rendering): void {
    this.io.warn(url, [...(cut ? [`${cut}, so these may not be all the records.`] : []), ...notices]);
  }

  private async expandPath(path: string): Promise<Source[]> {
    const stats = statSync(path);
    if (stats.isFile()) return [this.local(path, { path })];
    if (!stats.isDirectory()) return [this.local(path, { bytes: await readStream(createReadStream(path)) })];
    const archived = await (await import("../../local/archived-pages.ts")).archivedPages(path);
    if (archived) {
      return archived.map(({ path, encoding, ...page }) => ({
        ...page,
        name: page.url,
        content: { path },
        encoding: this.options.encoding ?? encoding,
      }));
    }
    const { pagesIn } = await import("./folders.ts");
    const files = pagesIn(path);
    if (files.length === 0)
      throw new Error("The folder holds no .html, .htm, .html.gz or .mhtml file, and no JSON or feed.");
    return files.map((file) => this.local(file, { path: file }));
  }

  private local(name: string, content: Source["content"]): Source {
    const { url, fetchedAt, encoding } = this.options;
    return { name, content, url, fetchedAt, encoding };
  }

  private readStdin(): Promise<Uint8Array> {
    if (this.stdinTaken) throw new UsageError("Standard input can be read only once.");
    this.stdinTaken = true;
    const { stdin } = this.io.streams;
    if (stdin.isTTY) this.io.note("Reading a page from the keyboard; end it with Ctrl-D.");
    return readStream(stdin);
  }
}

/** Does the work of a command that takes one page, naming the page if it cannot be read. */
export async function withPage<T>(
  argument: string,
  options: InputOptions,
  io: Io,
  work: (page: ParsedPage) => T,
): Promise<T> {
  const [source, ...others] = await Inputs.use(options, io, (inputs) => inputs.expand(argument));
  if (!source || others.length > 0)
    throw new UsageError(`${argument} holds several pages, and this command takes one.`);
  try {
    const page = openSource(source);
    io.warn(source.name, page.warnings);
    return work(page);
  } catch (cause) {
    throw new TpgridError("bad-page", describeFailure(source.name, cause), { cause });
  }
}
