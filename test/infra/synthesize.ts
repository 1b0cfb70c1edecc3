import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App } from "aws-cdk-lib";
import { Template } from "aws-cdk-lib/assertions";
import { addStack } from "../../lib/infra/app.ts";
import { FUNCTION_NAMES } from "../../lib/infra/function-specs.ts";
import { BUNDLES_CONTEXT } from "../../lib/infra/functions.ts";

const folder = mkdtempSync(join(tmpdir(), "tpgrid-infra-"));

// These tests read the template only. The real bundles run in test/aws.
for (const name of [...FUNCTION_NAMES, "browser"]) {
  mkdirSync(join(folder, name));
  writeFileSync(join(folder, name, "index.mjs"), `// ${name}`);
}

export function testApp(context: object = {}): App {
  return new App({ outdir: mkdtempSync(join(folder, "out-")), context: { ...context, [BUNDLES_CONTEXT]: folder } });
}

export function synthesize(context: object = {}): Template {
  return Template.fromStack(addStack(testApp(context)));
}

// biome-ignore lint/suspicious/noExplicitAny: CloudFormation's JSON has a shape for each resource type.
export function propertiesOf(template: Template, type: string, idPrefix = ""): any[] {
  const found = Object.entries(template.findResources(type)).filter(([id]) => id.startsWith(idPrefix));
  return found.map(([, resource]) => resource.Properties);
}

export const ADOPTED = { inboxBucket: "old-inbox", dataBucket: "old-data", table: "old-table" };

export const EVERY_OPTION = {
  sites: { "Café menu": { url: "https://example.com/menu", schedule: "rate(6 hours)", maxPages: 3 } },
  alertEmail: "ops@example.com",
  pageDays: 30,
  runDays: 90,
  logRetention: 7,
  secrets: ["ssm:/tpgrid/*", "secretsmanager:shop-token"],
  allowPrivate: true,
  proxy: "http://ada:{ssm:/proxy/password}@proxy.example.com:3128",
  requestsPerSecond: 20,
  maxConcurrency: 4,
  runbookUrl: "https://example.com/runbook",
};
