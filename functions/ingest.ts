import { queueHandler } from "../lib/aws/queue-handler.ts";
import { awsServices } from "../lib/aws/services.ts";
import { observed } from "../lib/aws/telemetry.ts";
import { ingestWorker } from "../lib/service/ingest-worker.ts";

export const handler = observed(queueHandler(awsServices(), "ingest", ingestWorker));
