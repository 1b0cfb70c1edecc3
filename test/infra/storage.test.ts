import { Match } from "aws-cdk-lib/assertions";
import { describe, expect, it } from "vitest";
import { ADOPTED, EVERY_OPTION, propertiesOf, synthesize } from "./synthesize.ts";

const [plain, full, adopting] = [synthesize(), synthesize(EVERY_OPTION), synthesize({ adopt: ADOPTED })];
const BUCKET = "AWS::S3::Bucket";
const TABLE = "AWS::DynamoDB::Table";

describe("storage", () => {
  // If this fails, the next deployment replaces users' data with empty resources. Undo the change; keep the ids.
  it("keeps its logical ids and keys, and outlives the stack", () => {
    for (const template of [plain, full, adopting]) {
      const stateful = { ...template.findResources(BUCKET), ...template.findResources(TABLE) };
      expect(Object.keys(stateful).sort()).toEqual([
        "TpgridStorageDataD19F94EB",
        "TpgridStorageInboxDE9C75C2",
        "TpgridStorageTable9305F192",
      ]);
      for (const resource of Object.values(stateful)) {
        expect(resource).toMatchObject({ DeletionPolicy: "Retain", UpdateReplacePolicy: "Retain" });
      }
      expect(propertiesOf(template, TABLE)[0].KeySchema).toEqual([
        { AttributeName: "pk", KeyType: "HASH" },
        { AttributeName: "sk", KeyType: "RANGE" },
      ]);
    }
  });

  it("keeps the queues and the schedule group, whose replacement would lose jobs and schedules", () => {
    const ids = Object.keys({
      ...plain.findResources("AWS::SQS::Queue"),
      ...plain.findResources("AWS::Scheduler::ScheduleGroup"),
    });
    expect(ids).toMatchInlineSnapshot(`
      [
        "TpgridIngestQueueDeadLetters0F8C56BB",
        "TpgridIngestQueueJobs2988F66E",
        "TpgridVerifyQueueDeadLettersD1869156",
        "TpgridVerifyQueueJobs5660BE0B",
        "TpgridExtractQueueDeadLettersEE2BE880",
        "TpgridExtractQueueJobsE85CA320",
        "TpgridCrawlQueueDeadLetters677155DF",
        "TpgridCrawlQueueJobs4D94806B",
        "TpgridNotifyQueueDeadLetters88DED1E2",
        "TpgridNotifyQueueJobs69D20279",
        "TpgridSchedulesGroup36368E2E",
      ]
    `);
    expect(propertiesOf(plain, "AWS::Scheduler::ScheduleGroup")[0].Name).toMatchInlineSnapshot(
      `"tpgridTpgridSchedulesF0261041"`,
    );
  });

  it("is private, encrypted and recoverable", () => {
    plain.allResourcesProperties(BUCKET, {
      BucketEncryption: Match.anyValue(),
      PublicAccessBlockConfiguration: { BlockPublicAcls: true, BlockPublicPolicy: true, RestrictPublicBuckets: true },
    });
    plain.hasResourceProperties(TABLE, {
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
      TimeToLiveSpecification: { AttributeName: "expiresAt", Enabled: true },
    });
  });

  it("versions the inbox, and makes it only once its queue lets S3 in", () => {
    plain.hasResource(BUCKET, {
      Properties: {
        VersioningConfiguration: { Status: "Enabled" },
        NotificationConfiguration: { QueueConfigurations: [{ Event: "s3:ObjectCreated:*" }] },
      },
      DependsOn: [Match.stringLikeRegexp("IngestQueueJobsPolicy")],
    });
  });

  it("expires only downloads by default, and pages and runs when asked", () => {
    const expiries = (template: typeof plain): object[] =>
      propertiesOf(template, BUCKET)
        .flatMap((bucket) => bucket.LifecycleConfiguration.Rules)
        .filter((rule) => rule.ExpirationInDays || rule.NoncurrentVersionExpiration)
        .map((rule) => ({ [rule.Prefix ?? "inbox"]: rule.ExpirationInDays }));
    expect(expiries(plain)).toEqual([{ "exports/": 2 }]);
    expect(expiries(full)).toEqual([
      { inbox: 30 },
      { "exports/": 2 },
      { "pages/": 30 },
      { "files/": 30 },
      { "runs/": 90 },
    ]);
  });

  it("names retained data for an import, and points the old inbox at the new queue", () => {
    expect(propertiesOf(adopting, BUCKET).map((bucket) => bucket.BucketName)).toEqual(["old-inbox", "old-data"]);
    adopting.hasResourceProperties(TABLE, { TableName: "old-table" });
    const [{ NotificationConfiguration }] = propertiesOf(adopting, "Custom::S3BucketNotifications");
    expect(JSON.stringify(NotificationConfiguration.QueueConfigurations)).toContain("IngestQueueJobs");
  });
});
