import { siteNameProblem } from "../../store/sites.ts";

const STRAY_FILE =
  /(^|\/)(\.|~\$|__MACOSX\/)|(^|\/)(thumbs\.db|desktop\.ini)$|(\/|~|\.(crdownload|download|part|partial|swp|tmp))$/i;
/** Where a browser's "save as" puts a page's images and frames, in its main languages. */
const SAVED_ASSETS = /(_(files|fichiers|archivos|arquivos|bestanden|pliki)|-dateien)\//i;
/** What Chrome calls a saved frame that has no name. */
const SAVED_FRAME = /\/saved_resource[^/]*$/;
const PAGE_EXTENSIONS = /(\.(x?html?|mht(ml)?|gz))+$/i;
const DATA_EXTENSION = /\.(jsonl?|ndjson|xml|rss|atom)$/i;

/** Whether a path is what tools leave beside a page, rather than something that a person meant to upload. */
export function isStrayFile(key: string): boolean {
  return STRAY_FILE.test(key) || isSavedAsset(key);
}

function isSavedAsset(key: string): boolean {
  const [, ...inSite] = key.split("/");
  // A top folder is a site, whatever its name, so there only files that are no pages count as assets.
  const mayBePage = PAGE_EXTENSIONS.test(key) && !SAVED_FRAME.test(key);
  return SAVED_ASSETS.test(mayBePage ? inSite.join("/") : key);
}

export function hasFolder(key: string): boolean {
  return /^\/*[^/]+\//.test(key);
}

/** A file's site: its folder, else its URL's host, else its own name. */
export function siteOfUpload(key: string, url: string | undefined): string {
  const [first = ""] = key.replace(/^\/+/, "").split("/");
  if (hasFolder(key)) return asSiteName(first);
  const host = url && URL.canParse(url) ? new URL(url).hostname : "";
  return asSiteName(host || first.replace(PAGE_EXTENSIONS, "").replace(DATA_EXTENSION, ""));
}

/** An upload is never refused for its name. macOS spells accents apart, hence the normal form. */
function asSiteName(text: string): string {
  const name = text
    .normalize("NFC")
    .slice(0, 64)
    .replace(/[\\\p{Cc}\p{Cs}]/gu, "_");
  return siteNameProblem(name) ? "unnamed" : name;
}
