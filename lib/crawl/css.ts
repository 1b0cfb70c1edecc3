import { tokenize, tokenTypes } from "css-tree/tokenizer";
import { string, url } from "css-tree/utils";
import { charsetOf, decode, encodingNamed } from "../engine/dom/index.ts";

/** Where an address is written, with its `url()` if it has one. */
interface Reference {
  start: number;
  end: number;
  link: string;
}

const CHARSET_RULE = /^@charset "((?!utf-16)[\w-]+)";/i;
const IMAGE_SET = /^(?:-webkit-)?image-set\($/;

/** Passes each address in a style sheet through `replace`: `url()`, `@import` and the strings of `image-set()`. */
export function mapCssLinks(css: string, replace: (link: string) => string): string {
  let [result, copied] = ["", 0];
  for (const { start, end, link } of referencesIn(css)) {
    const replaced = link && replace(link);
    if (replaced === link) continue;
    result += `${css.slice(copied, start)}url("${replaced.replace(/["\\<\n\r\f]/g, encodeURIComponent)}")`;
    copied = end;
  }
  return result + css.slice(copied);
}

/** Tokens are enough, and unlike a tree they also serve for `style` attributes and for syntax yet to come. */
function referencesIn(css: string): Reference[] {
  const references: Reference[] = [];
  const open: { name: string; start: number; quoted?: Reference }[] = [];
  let rule = "";
  const add = (start: number, end: number, link: string): Reference => {
    const reference = { start, end, link };
    if (rule !== "@namespace") references.push(reference);
    rule = "";
    return reference;
  };
  tokenize(css, (type, start, end) => {
    const inner = open.at(-1);
    switch (type) {
      case tokenTypes.Url:
        add(start, end, url.decode(css.slice(start, end)));
        break;
      case tokenTypes.String: {
        const link = string.decode(css.slice(start, end));
        if (inner?.name === "url(") inner.quoted ??= add(inner.start, end, link);
        else if (inner ? IMAGE_SET.test(inner.name) : rule === "@import") add(start, end, link);
        break;
      }
      case tokenTypes.AtKeyword:
        rule = css.slice(start, end).toLowerCase();
        break;
      case tokenTypes.Function:
      case tokenTypes.LeftParenthesis:
        open.push({ name: css.slice(start, end).toLowerCase(), start });
        break;
      case tokenTypes.RightParenthesis:
        if (inner?.quoted) inner.quoted.end = end;
        open.pop();
        break;
      case tokenTypes.Semicolon:
      case tokenTypes.LeftCurlyBracket:
      case tokenTypes.RightCurlyBracket:
        [rule, open.length] = ["", 0];
    }
  });
  return references;
}

/** CSS's order: the byte order mark, the header, `@charset`, the page that asks for the sheet, and last UTF-8. */
export function decodeCss(bytes: Uint8Array, contentType?: string, pageEncoding?: string): string {
  const labels = [charsetOf(contentType), CHARSET_RULE.exec(decode(bytes.subarray(0, 64)).text)?.[1], pageEncoding];
  const [encoding] = labels.flatMap((label) => encodingNamed(label ?? "") ?? []);
  return decode(bytes, encoding).text;
}
