import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { type ParsedPage, parsePage } from "../../lib/engine/dom/page.ts";

export interface LabelledPage {
  page: ParsedPage;
  /** How many records the labels list. */
  records: number;
}

interface Truth {
  pages: { file: string; url?: string; encoding?: string; records: unknown[] }[];
}

export function* readSites(folder: string, only: string): Generator<{ name: string; pages: LabelledPage[] }> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (!entry.isDirectory() || !entry.name.includes(only)) continue;
    const read = (file: string): Buffer => readFileSync(join(folder, entry.name, file));
    const truth = JSON.parse(read("truth.json").toString()) as Truth;
    const pages = truth.pages.map(({ file, url, encoding, records }) => {
      const headers = encoding ? { "content-type": `text/html; charset=${encoding}` } : undefined;
      return {
        page: parsePage({ html: gunzipSync(read(file)), url: url || undefined, headers }),
        records: records.length,
      };
    });
    yield { name: entry.name, pages };
  }
}
