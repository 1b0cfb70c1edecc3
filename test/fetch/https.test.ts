import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { type AddressInfo, connect, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TLSSocket } from "node:tls";
import { promisify } from "node:util";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { HttpFetcher } from "../../lib/fetch/http-fetcher.ts";
import type { FetcherOptions } from "../../lib/fetch/index.ts";
import { selfSigned } from "../support/certificate.ts";

const CERTIFICATE = selfSigned("localhost");
const folder = mkdtempSync(join(tmpdir(), "tpgrid-https-"));
writeFileSync(join(folder, "ca.pem"), CERTIFICATE.cert);
afterAll(() => rmSync(folder, { recursive: true }));

async function listen(server: Server): Promise<number> {
  const sockets: Socket[] = [];
  server.on("connection", (socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return (server.address() as AddressInfo).port;
}

/** Answers with what it was told: the name in the handshake, and the headers that must or must not reach it. */
async function secureSite() {
  const port = await listen(
    createSecureServer(CERTIFICATE, ({ socket, headers }, response) => {
      const { host, authorization, "proxy-authorization": proxyAuthorization } = headers;
      response.end(JSON.stringify({ name: (socket as TLSSocket).servername, host, authorization, proxyAuthorization }));
    }),
  );
  return { port, host: `localhost:${port}`, url: `https://localhost:${port}` };
}

/** A proxy that tunnels to one port of this computer. It may refuse with a status, or never answer. */
async function proxyTo(port: number, { secure = false, answer = 200 as number | "never" } = {}) {
  const tunnels: IncomingMessage[] = [];
  const server = (secure ? createSecureServer(CERTIFICATE) : createServer()).on("connect", (request, client) => {
    tunnels.push(request);
    client.on("error", () => undefined);
    if (answer !== "never") client.write(`HTTP/1.1 ${answer} Answer\r\n\r\n`);
    if (answer === 200) client.pipe(connect(port, "127.0.0.1").on("error", () => undefined)).pipe(client);
  });
  const host = `localhost:${await listen(server)}`;
  return { tunnels, host, url: `${secure ? "https" : "http"}://me:pass%40word@${host}` };
}

const SCRIPT = `
  const { HttpFetcher } = await import(${JSON.stringify(new URL("../../lib/fetch/http-fetcher.ts", import.meta.url))});
  const [urls, options] = JSON.parse(process.argv[1]);
  const fetcher = new HttpFetcher({ allowPrivate: true, retries: 0, ...options });
  const read = (url) => fetcher.fetch(url).then(({ body }) => JSON.parse(body), ({ code }) => code);
  console.log(JSON.stringify(await Promise.all(urls.map(read))));
  await fetcher.close();`;

/** Node reads further authorities only as it starts, so this takes a process. Gives each answer, or its error's code. */
async function fetchTrusting(urls: string[], options: FetcherOptions): Promise<unknown[]> {
  const args = ["--import", "tsx", "--input-type=module", "-e", SCRIPT, JSON.stringify([urls, options])];
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: join(folder, "ca.pem") };
  return JSON.parse((await promisify(execFile)(process.execPath, args, { env })).stdout);
}

async function failure(url: string, options: FetcherOptions = {}): Promise<Error> {
  const fetcher = new HttpFetcher({ allowPrivate: true, retries: 0, ...options });
  onTestFinished(() => fetcher.close());
  return fetcher.fetch(url).catch((error) => error);
}

describe.each(["no proxy", "an HTTP proxy", "an HTTPS proxy"])("HTTPS with %s", (way) => {
  it("reads a trusted site, under its certificate's name only, and keeps each secret to its owner", async () => {
    const site = await secureSite();
    const proxy = way === "no proxy" ? undefined : await proxyTo(site.port, { secure: way === "an HTTPS proxy" });
    const headers = { origins: [site.url], values: { authorization: "s3cret" } };
    expect(await fetchTrusting([site.url, `https://127.0.0.1:${site.port}`], { headers, proxy: proxy?.url })).toEqual([
      { name: "localhost", host: site.host, authorization: "s3cret" },
      "tls",
    ]);
    if (!proxy) return;
    const tunnel = proxy.tunnels.find(({ url }) => url === site.host);
    expect(tunnel?.headers["proxy-authorization"]).toBe(`Basic ${btoa("me:pass@word")}`);
    expect(JSON.stringify(tunnel?.headers)).not.toContain("s3cret");
  });
});

describe("an HTTPS fetch fails", () => {
  it("for good on a certificate that nobody vouches for", async () => {
    const site = await secureSite();
    for (const proxy of [undefined, (await proxyTo(site.port)).url]) {
      expect(await failure(site.url, { proxy })).toMatchObject({ code: "tls", passing: false });
    }
  });

  it.each([
    [407, false],
    [503, true],
  ])("with the proxy's %i, naming the proxy but not its password", async (answer, passing) => {
    const site = await secureSite();
    const proxy = await proxyTo(site.port, { answer });
    const message = `The proxy ${proxy.host} answered with HTTP ${answer} when asked for ${site.host}.`;
    expect(await failure(site.url, { proxy: proxy.url })).toMatchObject({ code: "proxy", passing, message });
  });

  it("in time when the proxy never opens the tunnel", async () => {
    const site = await secureSite();
    const { url: proxy } = await proxyTo(site.port, { answer: "never" });
    expect(await failure(site.url, { proxy, timeoutMs: 200 })).toMatchObject({ code: "timeout", passing: true });
  });
});
