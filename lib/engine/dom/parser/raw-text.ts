/** Where the content of elements such as `<script>` and `<title>` ends: it holds no markup but its own end tag. */

const END_TAG = /<\/([a-z]+)[\t\n\f />]/gi;

/** The offset of the `</tag` that ends the text starting at `start`, or the end of the source. */
export function endOfRawText(source: string, start: number, tag: string): number {
  END_TAG.lastIndex = start;
  for (let match = END_TAG.exec(source); match; match = END_TAG.exec(source)) {
    if (match[1]?.toLowerCase() === tag) return match.index;
  }
  return source.length;
}

const SCRIPT_END_OR_COMMENT = /<(?:\/script[\t\n\f />]|!--)/gi;
const SCRIPT_TAG_OR_COMMENT_END = /<\/?script[\t\n\f />]|-->/gi;

/** The same for a script, in which `<!-- <script> </script> -->` does not count as its end. */
export function endOfScript(source: string, start: number): number {
  let state: "code" | "comment" | "inner script" = "code";
  let position = start;
  for (;;) {
    const pattern: RegExp = state === "code" ? SCRIPT_END_OR_COMMENT : SCRIPT_TAG_OR_COMMENT_END;
    pattern.lastIndex = position;
    const match = pattern.exec(source);
    if (!match) return source.length;
    // Only two characters on, as the dashes of "<!--" may also be those of "-->".
    position = match.index + 2;
    if (match[0] === "<!--") state = "comment";
    else if (match[0] === "-->") state = "code";
    else if (!match[0].startsWith("</")) state = "inner script";
    else if (state === "inner script") state = "comment";
    else return match.index;
  }
}
