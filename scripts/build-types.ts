// Writes one declaration file for each entry point. `--check` also compares the public API with its report in api/,
// and `--update` writes that report anew.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Extractor, ExtractorConfig, ExtractorLogLevel } from "@microsoft/api-extractor";

/** Where the compiler leaves a declaration file for each source file. */
const DECLARATIONS = ".cache/types";
const ENTRIES = { index: "lib/index.d.ts", cdk: "lib/infra/index.d.ts" };

const { check, update } = parseArgs({ options: { check: { type: "boolean" }, update: { type: "boolean" } } }).values;

rmSync(DECLARATIONS, { recursive: true, force: true });
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], { stdio: "inherit" });
for (const [name, entry] of Object.entries(ENTRIES)) {
  const { errorCount, apiReportChanged } = Extractor.invoke(configFor(name, entry), {
    localBuild: update,
    messageCallback: (message) => {
      message.handled = message.logLevel !== ExtractorLogLevel.Error;
    },
  });
  if (errorCount > 0) throw new Error(`The types of ${entry} could not be bundled.`);
  if (check && apiReportChanged) {
    throw new Error(`The public API differs from api/${name}.api.md. If that is meant, run npm run api:update.`);
  }
}

function configFor(name: string, entry: string): ExtractorConfig {
  const file = resolve(DECLARATIONS, entry);
  const compilerOptions = { module: "nodenext", target: "es2023", types: ["node"], strict: true, skipLibCheck: true };
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve("package.json"),
    configObject: {
      projectFolder: resolve("."),
      mainEntryPointFilePath: file,
      compiler: { overrideTsconfig: { compilerOptions, files: [file] } },
      newlineKind: "lf",
      dtsRollup: { enabled: true, untrimmedFilePath: resolve(`dist/${name}.d.ts`) },
      apiReport: {
        enabled: Boolean(check || update),
        reportFileName: name,
        reportFolder: resolve("api"),
        reportTempFolder: resolve(".cache/api"),
        includeForgottenExports: true,
      },
    },
  });
}
