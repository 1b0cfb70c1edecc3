/** Query parameters that tell a site where a click came from, and never which page is meant. */
const TRACKING = new RegExp(
  `^(?:${[
    // Campaigns and advertising networks
    "(?:utm|pk|mtm|piwik|hsa|itm|mc|oly|vero|wt)[_.].+",
    "(?:g|d|fb|ms|tw|tt|y|ir|wicked)cl(?:ick|k)?id|[gw]braid|gclsrc|gad_.+|srsltid|igshid|epik|li_fat_id|s_kwcid|ef_id",
    "_ga|_gl|_hs(?:enc|mi)|__hs(?:tc|sc|fp)|mkt_tok|_openstat|cmpid|icid",
    // Marketplaces and search results
    "p[fd]_rd_.+|_trk(?:sid|parms)|trk|spm|ref_|refid|click_?(?:id|key|sum)",
    "(?:tracking|impression|search|query|request|session)[-_]?id|phpsessid|jsessionid",
  ].join("|")})$`,
  "i",
);

/** A link without its tracking parameters. All else stays as it was written. */
export function withoutTracking(link: string): string {
  const [, path = "", query, fragment = ""] = /^([^?#]*)(?:\?([^#]*))?(#.*)?$/s.exec(link) ?? [];
  const kept = query?.split("&").filter((pair) => !TRACKING.test(pair.split("=", 1)[0] ?? "")) ?? [];
  return path.replace(/;jsessionid=[^;/]*/i, "") + (kept.length > 0 ? `?${kept.join("&")}` : "") + fragment;
}
