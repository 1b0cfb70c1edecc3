import { readFileSync } from "node:fs";
import { decode, detectEncoding } from "../engine/dom/index.ts";
import type { DeclaredSite, TpgridProps } from "./props.ts";

/** The options with each wrapper that was given as a path read from its file. */
export function withWrapperFiles(props: TpgridProps): TpgridProps {
  const named = Object.entries(props.sites ?? {}).flatMap(([name, site]) =>
    typeof site?.wrapper === "string" ? [[name, { ...site, wrapper: readWrapperFile(name, site.wrapper) }]] : [],
  );
  return named.length > 0 ? { ...props, sites: { ...props.sites, ...Object.fromEntries(named) } } : props;
}

/** The check of the options says whether it holds a wrapper. */
function readWrapperFile(site: string, path: string): DeclaredSite["wrapper"] {
  try {
    const bytes = readFileSync(path);
    return JSON.parse(decode(bytes, detectEncoding(bytes)).text);
  } catch (cause) {
    throw new Error(`tpgrid cannot read sites.${site}.wrapper: ${path}: ${(cause as Error).message}`, { cause });
  }
}
