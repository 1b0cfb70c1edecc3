import { gunzipSync } from "node:zlib";
import { SaxesParser } from "saxes";
import { decode } from "../engine/dom/index.ts";
import { webAddress } from "../engine/xtm/index.ts";
import type { Link } from "./links.ts";
import { SITEMAP_BYTES } from "./start.ts";

const XML_END = /<\/(?:\w+:)?(?:urlset|sitemapindex)\s*>|<urlset[^<>]*\/>/;

/**
 * The pages of a sitemap, or the sitemaps of an index: XML or plain text, gzipped or not. Damage loses only itself.
 * `isWhole` says whether the file is a sitemap down to its end.
 */
export function readSitemap(bytes: Uint8Array, url: string): { links: Link[]; isWhole: boolean } {
  const text = decode(unpack(bytes)).text.trim();
  const isXml = text.startsWith("<");
  const links = (isXml ? xmlEntries(text) : textEntries(text)).flatMap(({ url: link, role }) => {
    const address = webAddress(link, url);
    return address ? [{ url: address, role }] : [];
  });
  return { links, isWhole: isXml ? XML_END.test(text) : links.length > 0 };
}

function unpack(bytes: Uint8Array): Uint8Array {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: SITEMAP_BYTES });
  } catch {
    return new Uint8Array();
  }
}

function textEntries(text: string): Link[] {
  return (text.match(/^https?:\/\/\S+/gim) ?? []).map((url) => ({ url, role: "page" }));
}

function xmlEntries(xml: string): Link[] {
  const links: Link[] = [];
  const path: string[] = [];
  let text = "";
  const parser = new SaxesParser();
  parser.on("error", () => undefined);
  parser.on("opentag", ({ name }) => {
    path.push(name.slice(name.indexOf(":") + 1));
    text = "";
  });
  for (const event of ["text", "cdata"] as const) {
    parser.on(event, (part) => {
      text += part;
    });
  }
  parser.on("closetag", () => {
    const [name, parent] = [path.pop(), path.at(-1)];
    if (name !== "loc" || (parent !== "url" && parent !== "sitemap")) return;
    links.push({ url: text.trim(), role: parent === "url" ? "page" : "sitemap" });
  });
  // A bare ampersand in an address is the commonest fault of sitemaps, and would swallow what follows it.
  parser.write(
    xml.replace(/<!\[CDATA\[.*?(?:\]\]>|$)|&(?!#?\w{1,8};)/gs, (found) => (found === "&" ? "&amp;" : found)),
  );
  return links;
}
