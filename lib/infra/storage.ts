import { Duration, RemovalPolicy, Stack } from "aws-cdk-lib";
import { AttributeType, BillingMode, Table } from "aws-cdk-lib/aws-dynamodb";
import { PolicyStatement, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import {
  BlockPublicAccess,
  Bucket,
  BucketEncryption,
  type BucketProps,
  type CfnBucket,
  EventType,
  type LifecycleRule,
} from "aws-cdk-lib/aws-s3";
import { SqsDestination } from "aws-cdk-lib/aws-s3-notifications";
import type { Queue } from "aws-cdk-lib/aws-sqs";
import { Construct } from "constructs";
import { type Area, EXPORT_DAYS, PREFIX } from "../store/keys.ts";
import { EXPIRY_ATTRIBUTE, PARTITION_KEY, SORT_KEY } from "../store/table-schema.ts";
import { exempt } from "./exceptions.ts";
import type { TpgridProps } from "./props.ts";
import { MESSAGE_DAYS } from "./queues.ts";

const UNFINISHED_UPLOADS: LifecycleRule = {
  id: "unfinished-uploads",
  abortIncompleteMultipartUploadAfter: Duration.days(1),
};

/** What outlives the stack. Renaming or moving anything here changes its logical id, which replaces it with an empty one. */
export class Storage extends Construct {
  readonly inboxBucket: Bucket;
  readonly dataBucket: Bucket;
  readonly table: Table;

  constructor(scope: Construct, id: string, ingestQueue: Queue, props: TpgridProps) {
    super(scope, id);
    const { adopt, pageDays, runDays } = props;
    this.inboxBucket = this.#bucket("Inbox", {
      bucketName: adopt?.inboxBucket,
      versioned: true,
      lifecycleRules: [UNFINISHED_UPLOADS, ...inboxExpiry(pageDays)],
    });
    this.dataBucket = this.#bucket("Data", {
      bucketName: adopt?.dataBucket,
      lifecycleRules: [
        UNFINISHED_UPLOADS,
        ...expiry("exports", EXPORT_DAYS),
        ...expiry("pages", pageDays),
        ...expiry("files", pageDays),
        ...expiry("runs", runDays),
      ],
    });
    this.table = new Table(this, "Table", {
      tableName: adopt?.table,
      partitionKey: { name: PARTITION_KEY, type: AttributeType.STRING },
      sortKey: { name: SORT_KEY, type: AttributeType.STRING },
      timeToLiveAttribute: EXPIRY_ATTRIBUTE,
      billingMode: BillingMode.PAY_PER_REQUEST,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      deletionProtection: true,
      removalPolicy: RemovalPolicy.RETAIN,
    });
    if (adopt) redirectNotifications(this.inboxBucket, ingestQueue);
    else notify(this.inboxBucket, ingestQueue);
  }

  #bucket(id: string, props: BucketProps): Bucket {
    const bucket = new Bucket(this, id, {
      encryption: BucketEncryption.S3_MANAGED,
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      enforceSSL: true,
      removalPolicy: RemovalPolicy.RETAIN,
      ...props,
    });
    exempt(
      bucket,
      "S1",
      "Access logs would add a line for each step of each page. CloudTrail data events give an audit.",
    );
    return bucket;
  }
}

function expiry(area: Area, days: number | undefined): LifecycleRule[] {
  return days === undefined ? [] : [{ id: area, prefix: PREFIX[area], expiration: Duration.days(days) }];
}

/** An upload is its page's only copy. Replaced or deleted, it still stays for `pageDays`, and while a dead letter can name it. */
function inboxExpiry(pageDays: number | undefined): LifecycleRule[] {
  if (pageDays === undefined) return [];
  const noncurrentVersionExpiration = Duration.days(Math.max(pageDays, MESSAGE_DAYS + 1));
  return [
    { id: "uploads", expiration: Duration.days(pageDays), noncurrentVersionExpiration },
    { id: "delete-markers", expiredObjectDeleteMarker: true },
  ];
}

/** In the bucket's own properties, which spares the custom resource that the CDK would add. */
function notify(bucket: Bucket, queue: Queue): void {
  // The policy must exist before the bucket, so it can name only the bucket's account.
  const { policyDependable } = queue.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal("s3.amazonaws.com")],
      actions: ["sqs:SendMessage"],
      resources: [queue.queueArn],
      conditions: { StringEquals: { "aws:SourceAccount": Stack.of(bucket).account } },
    }),
  );
  const resource = bucket.node.defaultChild as CfnBucket;
  resource.notificationConfiguration = {
    queueConfigurations: [{ event: EventType.OBJECT_CREATED, queue: queue.queueArn }],
  };
  if (policyDependable) resource.node.addDependency(policyDependable);
}

/** An import changes nothing on a bucket, so here it takes the CDK's custom resource to point it at the new queue. */
function redirectNotifications(bucket: Bucket, queue: Queue): void {
  bucket.addEventNotification(EventType.OBJECT_CREATED, new SqsDestination(queue));
  for (const child of Stack.of(bucket).node.children) {
    if (!child.node.id.startsWith("BucketNotificationsHandler")) continue;
    exempt(child, "IAM4", "The CDK's own function, which runs during deployments only, logs through a managed policy.");
  }
}
