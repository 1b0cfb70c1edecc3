export { encodeQuery, isLegacyEncoding } from "./address.ts";

export { charsetOf, decode, detectEncoding, encodingNamed } from "./encoding.ts";
export { FORM_TYPE, isSubmitButton, type PageRequest, submission } from "./forms.ts";
export { asWritten, type Page, type PageInput, type ParsedPage, parsePage, resolveLink } from "./page.ts";
export { parseHtml } from "./parse.ts";
export { attribute, ownText, textOf } from "./query.ts";

export { tooLarge } from "./refuse.ts";
export { select } from "./select.ts";
export { escapeHtml, serialize } from "./serialize.ts";
export { type Attribute, type Document, type Element, HTML_NAMESPACE, type Node } from "./tree.ts";
export { unwrapPage } from "./unwrap.ts";
