import { once } from "node:events";
import { createServer, request as forwardRequest, type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { type Call, type Need, readCall, type WireRequest } from "./calls.ts";
import type { LambdaInstance } from "./lambda.ts";
import { listen, type Running } from "./moto.ts";
import { allows, type Statement } from "./policy.ts";
import { TESTER } from "./provision.ts";

export interface WireResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** Stands between every caller and moto: records each call, and refuses those that the caller's role does not allow. */
export class Checkpoint {
  /** What functions asked of AWS, in order. */
  readonly calls: Call[] = [];
  /** One line for each call that was refused or could not be read. */
  readonly denied: string[] = [];
  /** By function name. */
  readonly statements = new Map<string, Statement[]>();
  /** Hears of each call that succeeded, before its caller does. */
  onSuccess: (call: Call, response: WireResponse) => void = () => {};
  /** Finds the function that another invokes, since moto runs none of them. */
  lambdaOf: ((reference: string) => LambdaInstance) | undefined;
  readonly #moto: string;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(moto: string) {
    this.#moto = moto;
  }

  start(): Promise<Running> {
    const server = createServer(async (incoming, outgoing) => {
      const { status, headers, body } = await this.#answer(incoming).catch((error: unknown): WireResponse => {
        this.denied.push(String(error));
        return { status: 400, headers: {}, body: Buffer.from(String(error)) };
      });
      const { connection: _, "transfer-encoding": __, ...passed } = headers;
      outgoing.writeHead(status, passed).end(body);
    });
    // A function's sockets stay open while others run.
    server.keepAliveTimeout = 0;
    return listen(server);
  }

  async #answer(incoming: IncomingMessage): Promise<WireResponse> {
    const { method = "GET", headers } = incoming;
    const request = { method, headers, url: new URL(`${this.#moto}${incoming.url}`), body: await buffer(incoming) };
    const call = readCall(request);
    if (call.caller !== TESTER) this.calls.push(call);
    if (!this.#permits(call, call.needs)) return accessDenied(call);
    if (call.operation === "lambda:Invoke") return this.#invoke(call);
    const response = await this.#forward(withoutDelays(request, call));
    call.responseBytes = response.body.length;
    // S3 admits that a key is missing only to those who may list the bucket.
    const isMissing = response.status === 404 && call.operation.startsWith("s3:");
    if (
      isMissing &&
      !this.#permits(call, [{ action: "s3:ListBucket", resource: `arn:aws:s3:::${call.input.Bucket}` }])
    ) {
      return accessDenied(call);
    }
    if (response.status < 300) this.onSuccess(call, response);
    return response;
  }

  /** Lambda answers 200 even when the function fails, and says so in a header. */
  async #invoke({ input }: Call): Promise<WireResponse> {
    const { result = null, error } = (await this.lambdaOf?.(input.FunctionName).invoke(input.Payload)) ?? {};
    const headers = error ? { "x-amz-function-error": "Unhandled" } : {};
    return { status: 200, headers, body: Buffer.from(JSON.stringify(error ? { errorMessage: error } : result)) };
  }

  #permits({ caller }: Call, needs: Need[]): boolean {
    if (caller === TESTER) return true;
    const lacking = needs.filter((need) => !allows(this.statements.get(caller) ?? [], need));
    this.denied.push(...lacking.map(({ action, resource }) => `${caller} may not ${action} on ${resource}`));
    return lacking.length === 0;
  }

  /** One at a time, since moto's conditional writes are not atomic across its threads. */
  #forward({ method, url, headers, body }: WireRequest): Promise<WireResponse> {
    const { expect: _, "transfer-encoding": __, ...passed } = headers;
    const answer = this.#turn.then(async () => {
      const options = { method, agent: false, headers: { ...passed, "content-length": body.length } };
      const [response] = (await once(forwardRequest(url, options).end(body), "response")) as [IncomingMessage];
      return { status: response.statusCode ?? 500, headers: response.headers, body: await buffer(response) };
    });
    this.#turn = answer.catch(() => {});
    return answer;
  }
}

/** The pump keeps delays on its own clock, so that tests need not wait them out. */
function withoutDelays(request: WireRequest, { operation, input }: Call): WireRequest {
  if (operation !== "sqs:SendMessageBatch") return request;
  const prompt = JSON.stringify(input, (key, value) => (key === "DelaySeconds" ? 0 : value));
  return { ...request, body: Buffer.from(prompt) };
}

function accessDenied({ operation }: Call): WireResponse {
  const isXml = /^(s3|sns):/.test(operation);
  const body = isXml ? "<Error><Code>AccessDenied</Code></Error>" : '{"__type":"AccessDeniedException"}';
  return { status: 403, headers: {}, body: Buffer.from(body) };
}
