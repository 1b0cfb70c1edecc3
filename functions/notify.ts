import { queueHandler } from "../lib/aws/queue-handler.ts";
import { awsServices } from "../lib/aws/services.ts";
import { observed } from "../lib/aws/telemetry.ts";
import { notifyWorker } from "../lib/service/notify/worker.ts";

export const handler = observed(queueHandler(awsServices(), "notify", notifyWorker));
