import { readFileSync } from "node:fs";
import { join } from "node:path";
import { App } from "aws-cdk-lib";
import checkout from "../../../cdk.json" with { type: "json" };
import { addStack } from "../../../lib/infra/app.ts";
import { BUNDLES_CONTEXT } from "../../../lib/infra/functions.ts";
import type { TpgridProps } from "../../../lib/infra/index.ts";

const ACCOUNT = "123456789012";
export const REGION = "us-east-1";

// biome-ignore lint/suspicious/noExplicitAny: CloudFormation's JSON has a shape for each resource type.
export type Json = any;

export interface Resource {
  id: string;
  type: string;
  /** The physical name that the harness gives it. */
  name: string;
  ref: string;
  arn: string;
  /** With every reference resolved. */
  properties: Json;
}

export const arn = (service: string, resource: string): string => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;

const PSEUDO_PARAMETERS: Record<string, string> = {
  "AWS::AccountId": ACCOUNT,
  "AWS::Region": REGION,
  "AWS::Partition": "aws",
  "AWS::URLSuffix": "amazonaws.com",
};

/** The synthesized template, read the way CloudFormation would read it. */
export class Template {
  readonly resources: Resource[];
  readonly outputs: Record<string, string>;
  readonly #folder: string;
  readonly #endpoint: string;
  readonly #json: Json;

  constructor(props: TpgridProps, folder: string, endpoint: string) {
    this.#folder = join(folder, "cdk.out");
    this.#endpoint = endpoint;
    const context = { ...checkout.context, ...props, [BUNDLES_CONTEXT]: join(folder, "bundles") };
    const app = new App({ outdir: this.#folder, context });
    const stack = addStack(app);
    app.synth();
    this.#json = JSON.parse(readFileSync(join(this.#folder, stack.templateFile), "utf8"));
    this.resources = Object.entries<Json>(this.#json.Resources).map(([id, { Type, Properties }]) => {
      return { id, type: Type, ...this.#identify(id), properties: this.#resolve(Properties ?? {}) };
    });
    const outputs = Object.entries<Json>(this.#json.Outputs).map(([name, { Value }]) => [name, this.#resolve(Value)]);
    this.outputs = Object.fromEntries(outputs);
  }

  all(type: string): Resource[] {
    return this.resources.filter((resource) => resource.type === type);
  }

  /** By its ARN or by what `Ref` gives. */
  find(reference: string): Resource {
    const found = this.resources.find((resource) => resource.arn === reference || resource.ref === reference);
    if (!found) throw new Error(`The template has no ${reference}.`);
    return found;
  }

  /** The file that a deployment would upload and Lambda would load. */
  bundleOf({ properties }: Resource): string {
    const asset = `asset.${properties.Code.S3Key.replace(/\.zip$/, "")}`;
    return join(this.#folder, asset, `${properties.Handler.split(".")[0]}.mjs`);
  }

  #identify(id: string): Pick<Resource, "name" | "ref" | "arn"> {
    const { Type, Properties } = this.#json.Resources[id];
    const name = Type === "AWS::Scheduler::ScheduleGroup" ? Properties.Name : id.toLowerCase().slice(0, 63);
    const service = Type.split("::")[1].toLowerCase();
    const special: Record<string, Partial<Resource>> = {
      "AWS::S3::Bucket": { arn: `arn:aws:s3:::${name}` },
      "AWS::IAM::Role": { arn: `arn:aws:iam::${ACCOUNT}:role/${name}` },
      "AWS::DynamoDB::Table": { arn: arn(service, `table/${name}`) },
      "AWS::Scheduler::ScheduleGroup": { arn: arn(service, `schedule-group/${name}`) },
      "AWS::SNS::Topic": { ref: arn(service, name) },
      "AWS::SQS::Queue": { ref: `${this.#endpoint}/${ACCOUNT}/${name}` },
    };
    return { name, ref: name, arn: arn(service, name), ...special[Type] };
  }

  #resolve(value: Json): Json {
    if (Array.isArray(value)) return value.map((item) => this.#resolve(item));
    if (typeof value !== "object" || value === null) return value;
    if (value.Ref) return PSEUDO_PARAMETERS[value.Ref] ?? this.#identify(value.Ref).ref;
    if (value["Fn::Join"]) return this.#resolve(value["Fn::Join"][1]).join(value["Fn::Join"][0]);
    if (value["Fn::GetAtt"])
      return this.#identify(value["Fn::GetAtt"][0])[value["Fn::GetAtt"][1] === "Arn" ? "arn" : "name"];
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.#resolve(item)]));
  }
}
