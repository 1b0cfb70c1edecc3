import { fingerprintOf, takeFingerprint } from "../../schema/baseline.ts";
import type { Reading, Wrapper } from "../../schema/types.ts";
import { withPicked } from "./picked.ts";

/** Adds to a wrapper's baseline the fields that rules have added since, so that they are watched for drift too. */
export function withProfiles<W extends Wrapper>(wrapper: W, reading: Reading): W {
  const [fingerprint, fields] = [fingerprintOf(wrapper), wrapper.fields];
  if (!fingerprint || fields.every(({ id }) => fingerprint.fields[id])) return wrapper;
  const profiles = takeFingerprint([withPicked(reading, fields)]).fields;
  return { ...wrapper, fingerprint: { ...fingerprint, fields: { ...profiles, ...fingerprint.fields } } };
}
