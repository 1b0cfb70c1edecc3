import { rmSync } from "node:fs";
import { Validations } from "aws-cdk-lib";
import { Annotations, Match, Template } from "aws-cdk-lib/assertions";
import { AwsSolutionsChecks } from "cdk-nag";
import { expect, it, onTestFinished } from "vitest";
import { addStack } from "../../lib/infra/app.ts";
import { propertiesOf, synthesize, testApp } from "./synthesize.ts";

const holdersOf = (template: Template, right: string): string[] =>
  Object.entries(template.findResources("AWS::IAM::Policy"))
    .filter(([, policy]) => JSON.stringify(policy).includes(right))
    .map(([id]) => /^Tpgrid(\w+?)Role/.exec(id)[1].toLowerCase());

it("adds a browser function that may only log, and that only those who read pages may call", () => {
  const app = testApp({ browser: true, "@aws-cdk/core:validateAgainstDefaultRules": true });
  onTestFinished(() => rmSync(app.outdir, { recursive: true }));
  const stack = addStack(app);
  Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
  const template = Template.fromStack(stack);
  const [{ PolicyDocument }] = propertiesOf(template, "AWS::IAM::Policy", "TpgridBrowser");
  expect(PolicyDocument.Statement.flatMap(({ Action }) => Action)).toEqual([
    "logs:CreateLogStream",
    "logs:PutLogEvents",
  ]);
  expect(holdersOf(template, "TpgridBrowserFunction")).toEqual(["verify", "extract", "api"]);
});

it("refuses a site with render in a stack with no browser", () => {
  const sites = { shop: { url: "https://example.com", render: true } };
  expect(() => synthesize({ sites })).toThrow('sites.shop.render: needs the option "browser"');
});

it("lets those who fetch read the proxy's secret, and warns of a password that is written out", () => {
  const secret = addStack(testApp({ proxy: "{secretsmanager:proxy}" }));
  expect(holdersOf(Template.fromStack(secret), "secret:proxy-")).toEqual(
    expect.arrayContaining(["verify", "crawl", "api"]),
  );
  expect(holdersOf(Template.fromStack(secret), "secret:proxy-")).not.toContain("ingest");
  Annotations.fromStack(secret).hasNoWarning("*", Match.stringLikeRegexp("password"));
  const written = addStack(testApp({ proxy: "http://ada:hunter2@proxy.example.com" }));
  Annotations.fromStack(written).hasWarning("*", Match.stringLikeRegexp("password is written into the template"));
});
