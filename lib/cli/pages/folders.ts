import { readdirSync } from "node:fs";
import { join } from "node:path";

const PAGE_ENDING = /\.(?:[sx]?html?|mht(?:ml)?)(?:\.gz)?$/i;

const DATA_ENDING = /\.(?:jsonl?|ndjson|xml|rss|atom)(?:\.gz)?$/i;

/** What browsers add to a saved page's name for the folder of its images and frames, in the commoner languages. */
const ASSETS_ENDING = /(?:[_.]files|-Dateien|_fichiers|_archivos|_arquivos|_ficheiros|_bestanden|_pliki|-filer|_file)$/;

/** The pages in a folder and below it, with page-2 before page-10. Beside HTML, a JSON file is a wrapper or a note. */
export function pagesIn(folder: string): string[] {
  const pages = filesIn(folder, PAGE_ENDING);
  return pages.length > 0 ? pages : filesIn(folder, DATA_ENDING);
}

function filesIn(folder: string, ending: RegExp): string[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const walk = (path: string): string[] => {
    const entries = readdirSync(path, { withFileTypes: true })
      .filter(({ name }) => !name.startsWith("."))
      .sort((a, b) => compare(a.name, b.name));
    const pages = new Set(
      entries.filter(({ name }) => PAGE_ENDING.test(name)).map(({ name }) => name.replace(PAGE_ENDING, "")),
    );
    return entries.flatMap((entry) => {
      const { name } = entry;
      if (!entry.isDirectory()) return ending.test(name) ? [join(path, name)] : [];
      const holdsAssets = ASSETS_ENDING.test(name) && pages.has(name.replace(ASSETS_ENDING, ""));
      return holdsAssets ? [] : walk(join(path, name));
    });
  };
  return walk(folder);
}
