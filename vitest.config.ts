import { defineConfig } from "vitest/config";

// No test may find real credentials or a real endpoint.
const env = {
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_ACCESS_KEY_ID: "testing",
  AWS_SECRET_ACCESS_KEY: "testing",
  AWS_REGION: "us-east-1",
  AWS_ENDPOINT_URL: "http://127.0.0.1:9",
  CDK_DISABLE_CLI_TELEMETRY: "true",
  CDK_NOTICES: "false",
};

const project = (name: string, include: string[], exclude: string[], timeout: number) => ({
  // Unit tests share their worker's modules, as loading them for each file would take a third of the time.
  test: { name, include, exclude, env, testTimeout: timeout, hookTimeout: timeout, isolate: name !== "unit" },
});

export default defineConfig({
  test: {
    // By default one core is left idle, which is half of a small machine.
    maxWorkers: "100%",
    globalSetup: "test/support/scratch.ts",
    projects: [
      project("unit", ["test/**/*.test.ts"], ["test/{aws,browser,package,stress}/**", "**/*.slow.test.ts"], 120_000),
      project("slow", ["test/**/*.slow.test.ts"], [], 600_000),
      project("cloud", ["test/aws/**/*.test.ts"], [], 600_000),
      project("browser", ["test/browser/**/*.test.ts"], [], 180_000),
      project("package", ["test/package/**/*.test.ts"], [], 900_000),
      project("stress", ["test/stress/**/*.test.ts"], [], 1_800_000),
    ],
  },
});
