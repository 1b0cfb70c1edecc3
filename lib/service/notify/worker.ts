import type { Worker } from "../messages.ts";
import { deliver } from "./deliver.ts";
import { dispatch } from "./dispatch.ts";

export const notifyWorker: Worker<"notify"> = (services, job, delivery) =>
  job.kind === "deliver" ? deliver(services, job, delivery) : dispatch(services, job.announcement);
