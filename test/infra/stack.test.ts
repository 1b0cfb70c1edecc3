import { readFileSync } from "node:fs";
import { Stack } from "aws-cdk-lib";
import { Match, Template } from "aws-cdk-lib/assertions";
import { AccountRootPrincipal, Role } from "aws-cdk-lib/aws-iam";
import { StringParameter } from "aws-cdk-lib/aws-ssm";
import { describe, expect, it } from "vitest";
import { Tpgrid } from "../../lib/infra/index.ts";
import { OPTION_NAMES } from "../../lib/infra/props.ts";
import { MAX_ATTEMPTS } from "../../lib/service/messages.ts";
import { EVERY_OPTION, propertiesOf, synthesize, testApp } from "./synthesize.ts";

const [plain, full] = [synthesize(), synthesize(EVERY_OPTION)];
const doc = (name: string): string => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), "utf8");
const policyOf = (template: Template, name = ""): string =>
  JSON.stringify(propertiesOf(template, "AWS::IAM::Policy", `Tpgrid${name}`));

describe("functions and queues", () => {
  it("run on Node 24 and arm64, each with a log that expires", () => {
    plain.allResourcesProperties("AWS::Lambda::Function", {
      Runtime: "nodejs24.x",
      Architectures: ["arm64"],
      LoggingConfig: { LogGroup: Match.anyValue() },
    });
    plain.allResourcesProperties("AWS::Logs::LogGroup", { RetentionInDays: 30 });
    full.allResourcesProperties("AWS::Logs::LogGroup", { RetentionInDays: 7 });
  });

  it("give each worker partial batches, dead letters, time for retries and leave to feed itself", () => {
    const { Resources } = plain.toJSON();
    const mappings = propertiesOf(plain, "AWS::Lambda::EventSourceMapping");
    expect(mappings).toHaveLength(5);
    for (const { FunctionName, EventSourceArn, FunctionResponseTypes } of mappings) {
      const [worker, queue] = [FunctionName.Ref, EventSourceArn["Fn::GetAtt"][0]].map((id) => Resources[id].Properties);
      expect(FunctionResponseTypes).toEqual(["ReportBatchItemFailures"]);
      expect(queue.RedrivePolicy.maxReceiveCount).toBe(MAX_ATTEMPTS);
      expect(queue.VisibilityTimeout).toBeGreaterThanOrEqual(6 * worker.Timeout);
      expect(worker.RecursiveLoop).toBe("Allow");
    }
  });

  it("fit an account with ten invocations at once, each queue taking the least that SQS allows", () => {
    const limits = propertiesOf(plain, "AWS::Lambda::EventSourceMapping").map(
      (it) => it.ScalingConfig.MaximumConcurrency,
    );
    expect(limits).toEqual([2, 2, 2, 2, 2]);
    plain.allResourcesProperties("AWS::Lambda::Function", { ReservedConcurrentExecutions: Match.absent() });
  });
});

describe("roles", () => {
  it("name every action and resource, and attach no managed policy", () => {
    for (const { PolicyDocument } of propertiesOf(full, "AWS::IAM::Policy")) {
      for (const { Action, Resource } of PolicyDocument.Statement) {
        expect(String(Action)).not.toMatch(/\*|Scan/);
        expect([Resource].flat()).not.toContain("*");
      }
    }
    full.allResourcesProperties("AWS::IAM::Role", { ManagedPolicyArns: Match.absent() });
  });

  it("write linked files only where they download them", () => {
    const writesFiles = (name: string): boolean =>
      JSON.parse(policyOf(plain, name))
        .flatMap(({ PolicyDocument }) => PolicyDocument.Statement)
        .some(
          ({ Action, Resource }) => Action.includes("s3:PutObject") && JSON.stringify(Resource).includes("/files/"),
        );
    expect(["Ingest", "Extract"].map(writesFiles)).toEqual([false, true]);
  });

  it("read no secret unless it is listed, and then only where they fetch", () => {
    expect(policyOf(plain)).not.toMatch(/ssm:|secretsmanager:/);
    expect(policyOf(full, "Verify")).toContain(':parameter/tpgrid/*"');
    expect(policyOf(full, "Verify")).toContain(':secret:shop-token-??????"');
    expect(policyOf(full, "Ingest") + policyOf(full, "Health")).not.toMatch(/ssm:|secretsmanager:/);
  });
});

describe("the API", () => {
  it("asks for a signature on all but feeds", () => {
    const routes = propertiesOf(plain, "AWS::ApiGatewayV2::Route").map((it) => [it.RouteKey, it.AuthorizationType]);
    expect(Object.fromEntries(routes)).toEqual({ "ANY /{proxy+}": "AWS_IAM", "GET /feeds/{proxy+}": "NONE" });
  });

  it("is throttled, and logs no path", () => {
    const [stage] = propertiesOf(full, "AWS::ApiGatewayV2::Stage");
    expect(stage.DefaultRouteSettings).toMatchObject({ ThrottlingRateLimit: 20, ThrottlingBurstLimit: 40 });
    expect(Object.keys(stage.RouteSettings)).toEqual(["GET /feeds/{proxy+}"]);
    expect(stage.AccessLogSettings.Format).not.toMatch(/path/i);
  });
});

describe("alarms", () => {
  it("each link to a section of the runbook, and notify the topic", () => {
    const headings = [...doc("runbook").matchAll(/^## (.+)$/gm)].map(([, text]) =>
      text?.toLowerCase().replaceAll(" ", "-"),
    );
    const alarms = propertiesOf(full, "AWS::CloudWatch::Alarm");
    expect(alarms).toHaveLength(9);
    for (const { AlarmDescription, AlarmActions } of alarms) {
      expect(headings).toContain(AlarmDescription.split("https://example.com/runbook#")[1]);
      expect(AlarmActions).toEqual([{ Ref: expect.stringContaining("Alerts") }]);
    }
  });

  it("ring once for any drift, and stay up while a site is unrepaired", () => {
    const once = { MetricName: "Drift", Statistic: "Sum", Threshold: 1, TreatMissingData: "notBreaching" };
    plain.hasResourceProperties("AWS::CloudWatch::Alarm", once);
    plain.hasResourceProperties("AWS::CloudWatch::Alarm", {
      MetricName: "UnrepairedSites",
      TreatMissingData: "ignore",
    });
    plain.hasResourceProperties("AWS::Events::Rule", { ScheduleExpression: "rate(5 minutes)" });
  });

  it("ring when the health check has no success, even if it is never invoked", () => {
    const sum = (Id, MetricName) =>
      Match.objectLike({ Id, MetricStat: Match.objectLike({ Metric: Match.objectLike({ MetricName }), Stat: "Sum" }) });
    plain.hasResourceProperties("AWS::CloudWatch::Alarm", {
      AlarmName: Match.stringLikeRegexp("Health check"),
      Metrics: [
        Match.objectLike({ Expression: "invocations - errors" }),
        sum("invocations", "Invocations"),
        sum("errors", "Errors"),
      ],
      ComparisonOperator: "LessThanThreshold",
      Threshold: 1,
      TreatMissingData: "breaching",
    });
  });

  it("may publish to the topic, which mails the given address", () => {
    expect(JSON.stringify(propertiesOf(plain, "AWS::SNS::TopicPolicy"))).toContain("cloudwatch.amazonaws.com");
    full.hasResourceProperties("AWS::SNS::Subscription", { Protocol: "email", Endpoint: "ops@example.com" });
  });
});

describe("options", () => {
  it("are read from the command line's text", () => {
    const template = synthesize({ pageDays: "7", allowPrivate: "false", secrets: '["ssm:token"]' });
    const [{ Environment }] = propertiesOf(template, "AWS::Lambda::Function");
    expect(Environment.Variables).toMatchObject({ TPGRID_PAGE_DAYS: "7", TPGRID_ALLOW_PRIVATE: "false" });
  });

  it.each([
    [{ pageDays: "a week" }, "pageDays"],
    [{ runDays: 0 }, "runDays"],
    [{ logRetention: 10 }, "logRetention"],
    [{ alertEmail: "ops" }, "alertEmail"],
    [{ secrets: ["ssm:*"] }, "secrets.0"],
    [{ adopt: { table: "old-table" } }, "adopt.inboxBucket"],
    [{ sites: { shop: { url: "https://example.com", schedule: "cron(0 8 * * *)" } } }, "sites.shop.schedule"],
    [{ sites: { "a/b": {} } }, "sites.a/b"],
    [{ sites: { shop: { wrapper: "no-such-wrapper.json" } } }, "sites.shop.wrapper"],
  ])("refuse %j by name", (context, field) => {
    expect(() => synthesize(context)).toThrow(`${field}: `);
  });

  it("carry declared sites in ASCII, which CloudFormation reads back unharmed", () => {
    const [{ Sites }] = propertiesOf(full, "Custom::TpgridSites");
    expect([JSON.parse(Sites), Sites]).toEqual([EVERY_OPTION.sites, expect.stringMatching(/^[ -~]+$/)]);
  });

  it("are all in the manual, as are the outputs", () => {
    for (const name of [...OPTION_NAMES, ...Object.keys(plain.findOutputs("*"))]) {
      expect(doc("deploy")).toContain(`\`${name}\``);
    }
  });
});

describe("the construct in an app of one's own", () => {
  it("takes tokens, grants its API, and fits in a stack twice", () => {
    const stack = new Stack(testApp(), "Mine");
    const first = new Tpgrid(stack, "First", { alertEmail: StringParameter.valueForStringParameter(stack, "/ops") });
    new Tpgrid(stack, "Second");
    first.grantApi(new Role(stack, "Reader", { assumedBy: new AccountRootPrincipal() }));
    const template = Template.fromStack(stack);
    expect(Object.keys(template.findOutputs("*")).filter((name) => name.includes("ApiUrl"))).toHaveLength(2);
    expect(JSON.stringify(propertiesOf(template, "AWS::IAM::Policy", "Reader"))).toContain("execute-api:Invoke");
    const names = propertiesOf(template, "AWS::CloudWatch::Alarm").map((alarm) => alarm.AlarmName);
    expect(new Set(names).size).toBe(18);
  });
});
