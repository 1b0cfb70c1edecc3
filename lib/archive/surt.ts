// warcio's `getSurt` leaves a closing slash, escapes and session ids in, so pywb would not find its keys.

const ASP_SESSION = /\/\((?:(?:[a-z]\([a-z\d]{24}\))+|[a-z\d]{24})\)(?=\/[^?]+\.aspx)/;
const SESSION_FIELDS = [
  ...["jsessionid", "phpsessid", "sid"].map((name) => `${name}=[a-z\\d]{32}`),
  "aspsessionid[a-z]{8}=[a-z]{24}",
  "cfid=[^&]+&cftoken=[^&]+",
].map((field) => new RegExp(`${field}(?:&|$)`));

/** An address's key in a CDX index, in the canonical form of the Internet Archive and pywb. */
export function surt(address: string): string {
  const { hostname, port, pathname, search } = new URL(address);
  const labels = hostname
    .replace(/^www\d*\.|[[\]]/g, "")
    .split(".")
    .filter(Boolean);
  const query = canonicalQuery(search.slice(1));
  return `${labels.reverse().join()}${port && `:${port}`})${canonicalPath(pathname)}${query && `?${query}`}`;
}

function canonicalPath(path: string): string {
  const segments: string[] = [];
  for (const segment of leastEscaped(path).split("/")) {
    if (segment === ".." && segments.length > 0) segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return `/${segments.join("/")}`.replace(ASP_SESSION, "");
}

function canonicalQuery(query: string): string {
  const fields = SESSION_FIELDS.reduce((rest, session) => rest.replace(session, ""), leastEscaped(query)).split("&");
  // By name and then by value: a space sorts before every character that is left.
  const sorted = fields.map((field) => field.replace("=", " ")).sort();
  return sorted.join("&").replaceAll(" ", "=");
}

/** Lower case, with only those bytes escaped that must be. */
function leastEscaped(text: string): string {
  const plain = text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  if (plain !== text) return leastEscaped(plain);
  return text.replace(/[^!-~]|[#%]/g, (byte) => `%${byte.charCodeAt(0).toString(16).padStart(2, "0")}`).toLowerCase();
}
