// Pages go to the browser function and back in the invocation itself, so that its role needs no right to any data.
import { gunzipSync, gzipSync } from "node:zlib";
import { InvokeCommand, LambdaClient } from "@aws-sdk/client-lambda";
import { TpgridError } from "../engine/errors.ts";
import { FetchError, type FetchErrorCode, type Rendered, type Renderer, type RenderJob } from "../fetch/index.ts";
import { CLIENT_OPTIONS, isAwsError, lazy } from "./clients.ts";
import { BROWSER_TIMEOUT_SECONDS } from "./environment.ts";

/** Gzipped JSON, in base64. */
export interface Parcel {
  packed: string;
}

type Outcome = { rendered: Rendered } | { error: { code: string; message: string; passing?: boolean } };

/** Lambda takes and gives 6 MB. */
const MAX_PACKED_LENGTH = 6_000_000;
const THROTTLED_MS = 20_000;

function pack(value: RenderJob | Outcome): Parcel {
  const packed = gzipSync(JSON.stringify(value)).toString("base64");
  if (packed.length <= MAX_PACKED_LENGTH) return { packed };
  throw new FetchError("too-large", "The page is too large for the browser function: over 4.5 MB when compressed.");
}

function unpack<Value>({ packed }: Parcel): Value {
  return JSON.parse(gunzipSync(Buffer.from(packed, "base64")).toString());
}

export class LambdaRenderer implements Renderer {
  readonly #functionName: string | undefined;
  readonly #client = lazy(() => {
    const requestHandler = { ...CLIENT_OPTIONS.requestHandler, socketTimeout: (BROWSER_TIMEOUT_SECONDS + 5) * 1000 };
    // The job's own retry rule decides whether a site is asked again.
    return new LambdaClient({ maxAttempts: 1, requestHandler });
  });

  /** @param functionName Absent where the stack has no browser. */
  constructor(functionName: string | undefined) {
    this.#functionName = functionName;
  }

  async render(job: RenderJob): Promise<Rendered> {
    const FunctionName = this.#functionName;
    if (!FunctionName) throw new FetchError("no-browser", 'This stack has no browser. Deploy it with "browser: true".');
    const invocation = new InvokeCommand({ FunctionName, Payload: JSON.stringify(pack(job)) });
    const { Payload, FunctionError } = await this.#client().send(invocation).catch(asPassing);
    if (FunctionError || !Payload) {
      throw new FetchError(
        "render-failed",
        `The browser function ran out of time or memory on ${job.document.url}, or crashed. See its log.`,
      );
    }
    const outcome = unpack<Outcome>(JSON.parse(Payload.transformToString()));
    if ("rendered" in outcome) return outcome.rendered;
    const { code, message, passing } = outcome.error;
    throw passing === undefined
      ? new TpgridError(code, message)
      : new FetchError(code as FetchErrorCode, message, { passing });
  }
}

function asPassing(cause: unknown): never {
  if (!isAwsError(cause, "TooManyRequestsException")) throw cause;
  const message = "The account has no concurrency left for the browser function.";
  throw new FetchError("no-browser", message, { passing: true, retryAfterMs: THROTTLED_MS, cause });
}

/** The function's side. What is wrong with a page is an answer, not a crash. */
export function renderHandler(renderer: Renderer): (parcel: Parcel) => Promise<Parcel> {
  return async (parcel) => {
    try {
      return pack({ rendered: await renderer.render(unpack(parcel)) });
    } catch (error) {
      if (!(error instanceof TpgridError)) throw error;
      const passing = error instanceof FetchError ? error.passing : undefined;
      return pack({ error: { code: error.code, message: error.message, passing } });
    }
  };
}
