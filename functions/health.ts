import { awsServices } from "../lib/aws/services.ts";
import { observed } from "../lib/aws/telemetry.ts";
import { checkHealth } from "../lib/service/upkeep.ts";

const services = awsServices();

export const handler = observed(() => checkHealth(services));
