import { decodeHTMLStrict } from "entities/decode";
import { BadPageError } from "../../errors.ts";
import { loadSaxes } from "../lazy.cjs";
import { checkDepth, checkElementCount } from "../parser/tree-builder.ts";

export interface XmlElement {
  /** With its prefix, as written. */
  name: string;
  attributes: Record<string, string>;
  content: (XmlElement | string)[];
}

/** CDATA, or an ampersand with the name that it may start. */
const AMPERSAND = /<!\[CDATA\[.*?(?:\]\]>|$)|&(?:#?\w{1,32};)?/gs;

/**
 * The root of an XML document. Feeds are often ill-formed, so only one that stops short is refused. No DTD is read.
 * @throws BadPageError
 */
export function parseXml(source: string): XmlElement {
  const top: XmlElement = { name: "", attributes: {}, content: [] };
  const open = [top];
  let count = 0;
  const parser = new (loadSaxes().SaxesParser)();
  parser.on("error", () => undefined);
  parser.on("opentag", ({ name, attributes }) => {
    checkDepth(open.length);
    checkElementCount(++count);
    const element = { name, attributes, content: [] };
    open.at(-1)?.content.push(element);
    open.push(element);
  });
  parser.on("closetag", () => open.pop());
  for (const event of ["text", "cdata"] as const) parser.on(event, (text) => open.at(-1)?.content.push(text));
  parser.write(source.trimStart().replace(AMPERSAND, asXmlReference));
  const [root, ...spilled] = elementsIn(top);
  // An end tag that matches nothing closes all that is open, and what follows it would be lost.
  const isBroken = root && spilled.some(({ name }) => /(?:^|:)(?:item|entry)$/.test(name));
  if (!root || open[1] === root || isBroken) throw new BadPageError("damaged", "The feed is damaged or cut off.");
  return root;
}

/** XML knows none of HTML's names, such as `&nbsp;`, and no bare ampersand. */
function asXmlReference(found: string): string {
  if (!found.startsWith("&")) return found;
  return decodeHTMLStrict(found).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function elementsIn({ content }: XmlElement): XmlElement[] {
  return content.filter((node) => typeof node !== "string");
}
