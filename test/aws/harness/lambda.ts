import { type ChildProcess, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { type Json, REGION, type Resource } from "./template.ts";

export interface Usage {
  /** Of loading the bundle, once. */
  loadMs: number;
  cpuMs: number;
  /** Of the process so far. */
  peakMb: number;
  /** Node's major version. */
  node: number;
}

export interface Invocation {
  result?: Json;
  /** Set when the handler threw, or its process died. */
  error?: string;
  usage?: Usage;
}

export interface Host {
  endpoint: string;
  /** Stands for a function's /tmp. */
  scratch: string;
  clockOffset(): number;
  onLine(line: Json): void;
}

const RUNTIME = fileURLToPath(new URL("runtime.mjs", import.meta.url));
const MAX_PAYLOAD_BYTES = 6 * 1024 * 1024;

/** One warm instance of a function: its bundle in a process of its own, with the template's environment and no other. */
export class LambdaInstance {
  readonly name: string;
  readonly resource: Resource;
  readonly invocations: Invocation[] = [];
  readonly #bundle: string;
  readonly #host: Host;
  #child: ChildProcess | undefined;
  #settle: (invocation: Invocation) => void = () => {};
  #turn: Promise<unknown> = Promise.resolve();

  constructor(resource: Resource, bundle: string, host: Host) {
    this.name = resource.properties.Description.match(/^tpgrid ([\w-]+)/)[1];
    this.resource = resource;
    this.#bundle = bundle;
    this.#host = host;
  }

  invoke(event: unknown): Promise<Invocation> {
    const invocation = this.#turn.then(() => this.#invoke(event));
    this.#turn = invocation;
    return invocation;
  }

  /** Loads the bundle in a new process, and resolves to the milliseconds that took. */
  async coldStart(): Promise<number> {
    this.stop();
    const { usage, error } = await this.invoke(undefined);
    if (!usage) throw new Error(error);
    return usage.loadMs;
  }

  /** Ends the process in the middle of an invocation, which then fails. */
  async kill(): Promise<void> {
    const child = this.#child;
    if (child?.kill("SIGKILL")) await once(child, "close");
  }

  /** The next invocation is a cold start. */
  stop(): void {
    this.#child?.removeAllListeners("close").kill("SIGKILL");
    this.#child = undefined;
  }

  async #invoke(event: unknown): Promise<Invocation> {
    const { name, arn, properties } = this.resource;
    const timeoutMs = properties.Timeout * 1000;
    const context = { functionName: name, invokedFunctionArn: arn, awsRequestId: randomUUID() };
    const child = this.#child ?? this.#start();
    const timer = setTimeout(() => child.kill("SIGKILL"), timeoutMs);
    let invocation = await new Promise<Invocation>((settle) => {
      this.#settle = settle;
      child.send({ event, context, timeoutMs, offset: this.#host.clockOffset() });
    });
    clearTimeout(timer);
    if (Buffer.byteLength(JSON.stringify(invocation.result ?? null)) > MAX_PAYLOAD_BYTES) {
      invocation = { error: "The answer is over 6 MB." };
    }
    this.invocations.push(invocation);
    return invocation;
  }

  #start(): ChildProcess {
    const { Environment, MemorySize, Runtime } = this.resource.properties;
    const child = fork(RUNTIME, [this.#bundle], {
      execArgv: [`--max-old-space-size=${Math.floor(MemorySize * 0.9)}`],
      execPath: process.env.LAMBDA_NODE,
      silent: true,
      env: {
        ...Environment.Variables,
        TZ: "UTC",
        TMPDIR: this.#host.scratch,
        AWS_EXECUTION_ENV: `AWS_Lambda_${Runtime}`,
        AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(MemorySize),
        AWS_REGION: REGION,
        AWS_ENDPOINT_URL: this.#host.endpoint,
        AWS_EC2_METADATA_DISABLED: "true",
        AWS_ACCESS_KEY_ID: this.name,
        AWS_SECRET_ACCESS_KEY: "testing",
      },
    });
    const stray: string[] = [];
    for (const input of [child.stdout, child.stderr]) {
      if (input) createInterface({ input }).on("line", (line) => this.#read(line, stray));
    }
    child.once("close", (code, signal) => {
      this.#child = undefined;
      this.#settle({ error: `The process ended with ${signal ?? code}.\n${stray.join("\n").slice(-3000)}` });
    });
    this.#child = child;
    return child;
  }

  #read(line: string, stray: string[]): void {
    const json = line.startsWith('{"') ? JSON.parse(line) : undefined;
    if (!json) stray.push(line);
    else if (json.invocation) this.#settle(json.invocation);
    else this.#host.onLine({ function: this.name, ...json });
  }
}
