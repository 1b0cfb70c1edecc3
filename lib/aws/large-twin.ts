// A small worker's twin is the same bundle under the same role, with room for the largest page. The small one waits for
// it, so a job's message, attempts and dead letters are the same whichever does the work.
import { InvokeCommand, LambdaClient } from "@aws-sdk/client-lambda";
import { CLIENT_OPTIONS, lazy } from "./clients.ts";

/** One delivery of a job, as the twin is given it. */
export interface HandedJob<Job = { kind: string }> {
  job: Job;
  messageId: string;
  attempt: number;
  allowedMs: number;
}

export type LargeTwin = (handed: HandedJob) => Promise<void>;

const LONGEST_INVOCATION_MS = 900_000;

export function largeTwin(FunctionName: string): LargeTwin {
  const requestHandler = { ...CLIENT_OPTIONS.requestHandler, socketTimeout: LONGEST_INVOCATION_MS };
  const client = lazy(() => new LambdaClient({ ...CLIENT_OPTIONS, requestHandler }));
  return async (handed) => {
    const answer = await client().send(new InvokeCommand({ FunctionName, Payload: JSON.stringify(handed) }));
    if (answer.FunctionError) throw new Error(`The large worker failed: ${answer.Payload?.transformToString()}`);
  };
}
