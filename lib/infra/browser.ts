import { cpSync, existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { AssetHashType, Duration } from "aws-cdk-lib";
import { PolicyStatement, Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { Architecture, Code, Function as Lambda, RecursiveLoop, Runtime } from "aws-cdk-lib/aws-lambda";
import { Construct } from "constructs";
import { BROWSER_TIMEOUT_SECONDS, VARIABLE } from "../aws/environment.ts";
import { exempt } from "./exceptions.ts";
import { bundleFolder, expiringLog } from "./functions.ts";
import type { Resources } from "./resources.ts";

const CHROMIUM = "@sparticuz/chromium";
const MEMORY_MB = 2048;

/** The function that renders pages. It runs strangers' scripts, so its role may do nothing but write its log. */
export class BrowserFunction extends Construct {
  readonly lambda: Lambda;

  constructor(scope: Construct, id: string, { deployment, props }: Resources) {
    super(scope, id);
    const role = new Role(this, "Role", { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
    const logGroup = expiringLog(this, "Log", props);
    logGroup.grantWrite(role);
    this.lambda = new Lambda(this, "Function", {
      description: "tpgrid browser: Runs a page's scripts in Chromium",
      code: withBrowser(bundleFolder(this, "browser")),
      handler: "index.handler",
      runtime: Runtime.NODEJS_24_X,
      // The package holds no Chromium for ARM.
      architecture: Architecture.X86_64,
      memorySize: MEMORY_MB,
      timeout: Duration.seconds(BROWSER_TIMEOUT_SECONDS),
      environment: { [VARIABLE.deployment]: deployment },
      role,
      logGroup,
      // It is called for every page of a run, which is one long chain of messages.
      recursiveLoop: RecursiveLoop.ALLOW,
    });
    exempt(this.lambda, "L1", "The runtime is the one that the bundles are tested on, and moves with the package.");
  }

  serve(caller: Lambda): void {
    const { functionArn, functionName } = this.lambda;
    caller.addEnvironment(VARIABLE.browser, functionName);
    caller.addToRolePolicy(new PolicyStatement({ actions: ["lambda:InvokeFunction"], resources: [functionArn] }));
  }
}

/** The bundle, with the browser and its driver from the user's own packages: ours would be 80 MB larger with them. */
function withBrowser(bundle: string): Code {
  const parts = {
    "node_modules/playwright-core": installed("playwright-core"),
    bin: join(installed(CHROMIUM), "bin"),
  };
  const tryBundle = (folder: string): boolean => {
    cpSync(bundle, folder, { recursive: true });
    for (const [place, source] of Object.entries(parts)) cpSync(source, join(folder, place), { recursive: true });
    return true;
  };
  // The image is required, and never used.
  const bundling = { local: { tryBundle }, image: Runtime.NODEJS_24_X.bundlingImage };
  return Code.fromAsset(bundle, { bundling, assetHashType: AssetHashType.OUTPUT });
}

function installed(name: string): string {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  const found = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!found) throw new Error(`The option "browser" needs a package that is not installed. Run: npm install ${name}`);
  return realpathSync(found);
}
