export type { SiteSettings } from "../store/sites.ts";
export type { DeclaredSite, RetainedData, TpgridProps } from "./props.ts";
export { Tpgrid } from "./tpgrid.ts";
