/** Query parameters that tell a site where a click came from, and never which page is meant. */
const TRACKING = new RegExp(
  `^(?:${[
    // Campaigns and advertising networks
    "(?:utm|pk|mtm|piwik|hsa|itm|mc|oly|vero|wt)[_.].+",
    "(?:g|d|fb|ms|tw|tt|y|ir|wicked)cl(?:ick|k)?id|[gw]braid|gclsrc|gad_.+|srsltid|igshid|epik|li_fat_id|s_kwcid|ef_id",
    "_ga|_gl|_hs(?:enc|mi)|__hs(?:tc|sc|fp)|mkt_tok|_openstat|cmpid|icid",
    // Marketplaces and search results
    "p[fd]_rd_.+|_trk(?:sid|parms)|trk|spm|ref_|click_?(?:id|key|sum)",
    "(?:tracking|impression)[-_]?id|phpsessid|jsessionid",
  ].join("|")})$`,
  "i",
);

/** These may also name the thing itself, such as a job's reference, so they count only with a long random value. */
const TOKEN = /^(?:ref|search|query|request|session)[-_]?id=(?=[^&]*[a-z])[^&]{20}/i;

/** A link without its tracking parameters. All else stays as it was written. */
export function withoutTracking(link: string): string {
  const [, path = "", query, fragment = ""] = /^([^?#]*)(?:\?([^#]*))?(#.*)?$/s.exec(link) ?? [];
  const isTracking = (pair: string): boolean => TRACKING.test(pair.split("=", 1)[0] ?? "") || TOKEN.test(pair);
  const kept = query?.split("&").filter((pair) => !isTracking(pair)) ?? [];
  return path.replace(/;jsessionid=[^;/]*/i, "") + (kept.length > 0 ? `?${kept.join("&")}` : "") + fragment;
}
