import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { spawnServe } from "../support/serve.ts";

const scratch = mkdtempSync(join(tmpdir(), "tpgrid-install-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const { devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
// What `npm run` sets describes this checkout, and would leak into the user's project.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name)),
);
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

function tarball() {
  run(".", "npm", "pack", "--pack-destination", scratch);
  return join(
    scratch,
    readdirSync(scratch).find((name) => name.endsWith(".tgz")),
  );
}

describe.each([
  ["the tarball", tarball],
  ["a git URL", () => `git+${pathToFileURL(resolve("."))}`],
])("installed from %s", (source, specifier) => {
  const project = join(scratch, source.replaceAll(" ", "-"));
  const install = (...packages) =>
    run(project, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...packages);
  const example = "node_modules/tpgrid/examples/books.html";

  beforeAll(() => {
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), '{ "type": "module", "private": true }');
    install(specifier());
  });

  it("extracts, without CDK", () => {
    expect(JSON.parse(run(project, "npx", "--no", "tpgrid", "extract", example, "--format", "json"))[0]).toHaveProperty(
      "title",
    );
    expect(existsSync(join(project, "node_modules/aws-cdk-lib"))).toBe(false);
  });

  it("serves the API and the console", async () => {
    const serve = await spawnServe(join(project, "data"), { cli: join(project, "node_modules/tpgrid/dist/cli.cjs") });
    try {
      expect((await serve.call("GET", "/v1/sites")).sites).toEqual([]);
      const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(serve.url)).text());
      expect((await fetch(new URL(script, serve.url))).headers.get("content-type")).toContain("javascript");
    } finally {
      expect(await serve.stop()).toBe(0);
    }
  });

  it.runIf(source === "the tarball")(
    "describes its API so that a generated client compiles and reads records",
    async () => {
      // The generator needs TypeScript 5, so it has a project of its own.
      const client = join(scratch, "client");
      mkdirSync(client);
      writeFileSync(join(client, "package.json"), '{ "type": "module", "private": true }');
      run(
        client,
        "npm",
        "install",
        "--no-audit",
        "--no-fund",
        "openapi-typescript@7",
        "openapi-fetch@0.17",
        "typescript@5",
      );
      const serve = await spawnServe(join(client, "data"), { cli: join(project, "node_modules/tpgrid/dist/cli.cjs") });
      onTestFinished(() => serve.stop());
      const { url } = await serve.call("POST", "/v1/sites/books/uploads", {});
      await fetch(url, { method: "PUT", body: readFileSync(join(project, example)) });
      await expect
        .poll(async () => (await serve.call("GET", "/v1/sites/books")).status.records, { timeout: 30_000 })
        .toBeGreaterThan(0);

      const [{ title }] = (await serve.call("GET", "/v1/sites/books/records")).records;
      const description = await serve.call("GET", "/openapi.json");
      const ids = Object.values(description.paths).flatMap((path) =>
        Object.values(path).map(({ operationId }) => operationId),
      );
      expect(new Set(ids.filter(Boolean)).size).toBe(ids.length);
      writeFileSync(join(client, "openapi.json"), JSON.stringify(description));
      run(client, "npx", "--no", "openapi-typescript", "openapi.json", "-o", "api.ts");
      expect(readFileSync(join(client, "api.ts"), "utf8")).not.toMatch(/: Record<string, never>/);
      writeFileSync(
        join(client, "main.ts"),
        `import createClient from "openapi-fetch";
       import type { paths } from "./api.js";
       const api = createClient<paths>({ baseUrl: "${serve.url}" });
       const params = { path: { site: "books" }, query: { limit: 1 } };
       const { data } = await api.GET("/v1/sites/{site}/records", { params });
       if (typeof data !== "object" || !("records" in data)) throw new Error("No records");
       const [record] = data.records;
       const position: number = record._position;
       // @ts-expect-error an address is no number
       const wrong: number = record._url;
       if (typeof record.title === "string") console.log(position, record.title.toUpperCase());`,
      );
      run(client, "npx", "--no", "--", "tsc", "--strict", "--module", "nodenext", "--target", "es2022", "main.ts");
      expect(run(client, process.execPath, "main.js")).toBe(`1 ${title.toUpperCase()}\n`);
    },
  );

  it("gives a typed library, and a construct that synthesizes", () => {
    install(
      ...["aws-cdk-lib", "constructs", "typescript", "@types/node"].map((name) => `${name}@${devDependencies[name]}`),
    );
    writeFileSync(
      join(project, "main.ts"),
      `import { readFileSync } from "node:fs";
       import { App, Stack } from "aws-cdk-lib";
       import { editWrapper, extract, learn, type Wrapper } from "tpgrid";
       import { Tpgrid } from "tpgrid/cdk";
       const app = new App({ outdir: "cdk.out" });
       new Tpgrid(new Stack(app, "Mine"), "Tpgrid");
       app.synth();
       const page = { html: readFileSync("${example}") };
       let learned = learn(page);
       learned = editWrapper(learned, {});
       const wrapper: Wrapper = learned;
       const count: number = wrapper.fingerprint.records;
       // @ts-expect-error columns are names
       const wrong: number[] = extract(wrapper, page).columns;
       console.log(count && wrong.join());`,
    );
    run(
      project,
      "npx",
      "--no",
      "--",
      "tsc",
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "--types",
      "node",
      "main.ts",
    );
    expect(run(project, process.execPath, "main.js")).toContain("title");
    expect(readFileSync(join(project, "cdk.out/Mine.template.json"), "utf8")).toContain("AWS::Lambda::Function");
  });
});
