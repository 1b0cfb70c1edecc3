import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { GetObjectCommand, PutObjectCommand, type S3Client } from "@aws-sdk/client-s3";
import { getSignedUrl } from "@aws-sdk/s3-request-presigner";
import type { S3EventRecord } from "aws-lambda";
import { InvalidFieldError } from "../service/errors.ts";
import type { UploadJob, UploadRef } from "../service/messages.ts";
import type { Inbox, InboxFile, UploadTarget } from "../service/ports.ts";
import { unless } from "./clients.ts";
import { PRESIGNED_SECONDS } from "./objects.ts";

/** Starts the version of an upload whose event names none, as happens once someone suspends versioning. */
const UNVERSIONED = "etag:";
const SEQUENCE_LENGTH = 32;
const MAX_METADATA_BYTES = 2048;

export class S3Inbox implements Inbox {
  readonly #client: S3Client;
  readonly #bucket: string;

  constructor(client: S3Client, bucket: string) {
    this.#client = client;
    this.#bucket = bucket;
  }

  async read({ key, version }: UploadRef, maxBytes: number): Promise<InboxFile | undefined> {
    const VersionId = version.startsWith(UNVERSIONED) ? undefined : version;
    const request = new GetObjectCommand({ Bucket: this.#bucket, Key: key, VersionId });
    const object = await unless(["NoSuchKey", "NoSuchVersion"], this.#client.send(request));
    if (!object) return undefined;
    const { ContentLength: size = 0, LastModified = new Date(), ContentType, Metadata = {} } = object;
    const file = { size, uploadedAt: LastModified.toISOString(), contentType: ContentType, metadata: Metadata };
    const body = object.Body as Readable;
    // While versioning is suspended, the next upload to the key replaces the version "null".
    const lasts = VersionId !== undefined && VersionId !== "null";
    if (size <= maxBytes) return { ...file, lasts, bytes: await buffer(body) };
    body.destroy();
    return file;
  }

  /** The metadata travels in the signed query, so a bare PUT is enough. */
  async uploadTarget(key: string, metadata: Record<string, string>): Promise<UploadTarget> {
    const entries = Object.entries(metadata).map(([name, value]) => [name, value.replace(/[^ -~]+/g, encodeURI)]);
    if (entries.flat().join("").length > MAX_METADATA_BYTES) {
      throw new InvalidFieldError("url", `is too long: S3 keeps ${MAX_METADATA_BYTES} bytes of metadata with a file`);
    }
    const request = new PutObjectCommand({ Bucket: this.#bucket, Key: key, Metadata: Object.fromEntries(entries) });
    return { url: await getSignedUrl(this.#client, request, { expiresIn: PRESIGNED_SECONDS }), headers: {} };
  }
}

/** The uploads that an S3 notification reports. A "folder" made in S3's console is none. */
export function uploadsOf(records: S3EventRecord[]): UploadJob[] {
  return records
    .filter(({ eventName }) => eventName.includes("ObjectCreated"))
    .map(
      ({ s3: { object } }): UploadJob => ({
        kind: "upload",
        key: decodeURIComponent(object.key.replaceAll("+", " ")),
        version: object.versionId ?? `${UNVERSIONED}${object.eTag}`,
        // Sequencers are hexadecimal numbers of varying length.
        sequence: (object.sequencer ?? "").padStart(SEQUENCE_LENGTH, "0"),
      }),
    )
    .filter(({ key }) => !key.endsWith("/") && !key.endsWith("_$folder$"));
}
