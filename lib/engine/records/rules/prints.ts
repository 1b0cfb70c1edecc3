import { takeFingerprint } from "../../schema/baseline.ts";
import type { Reading, Wrapper } from "../../schema/types.ts";
import { withPicked } from "./picked.ts";

/** Adds to a wrapper's baseline the fields that rules have added since, so that they are watched for drift too. */
export function withPrints<W extends Wrapper>(wrapper: W, reading: Reading): W {
  const { fingerprint, fields } = wrapper;
  if (!fingerprint || fields.every(({ id }) => fingerprint.fields[id])) return wrapper;
  const prints = takeFingerprint([withPicked(reading, fields)]).fields;
  return { ...wrapper, fingerprint: { ...fingerprint, fields: { ...prints, ...fingerprint.fields } } };
}
