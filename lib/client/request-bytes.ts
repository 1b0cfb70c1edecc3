// An HTTP API hands a body with a text type to Lambda as a UTF-8 string, which ruins any other encoding.
import { BadPageError } from "../engine/errors.ts";

/** Holds the true content type of a body that travels as `application/octet-stream`. */
export const TRUE_TYPE_HEADER = "x-tpgrid-content-type";

/** Bytes reach Lambda in base64, and so take a third more of its 6 MiB. */
const MAX_BYTES = 4_500_000;

/** The headers with which a deployed stack gets these very bytes. */
export function headersForBytes(headers: Record<string, string>, body: Uint8Array): Record<string, string> {
  if (body.length > MAX_BYTES) {
    throw new BadPageError("too-large", "A deployed stack takes 4.5 MB in a request. Upload a larger page to a site.");
  }
  const labelled = new Headers(headers);
  const type = labelled.get("content-type");
  if (type) labelled.set(TRUE_TYPE_HEADER, type);
  labelled.set("content-type", "application/octet-stream");
  return Object.fromEntries(labelled);
}
