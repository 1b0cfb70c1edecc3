import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { cdxj, mergeIndexes } from "../../lib/archive/cdxj.ts";
import { surt } from "../../lib/archive/surt.ts";
import { captureRecords, responseBody } from "../../lib/archive/warc.ts";
import { sha256 } from "../../lib/store/keys.ts";

const body = Buffer.from("<p>Tide\r\n\r\ntable");
const capture = {
  key: "k",
  url: "https://port.example/tides/",
  fetchedAt: "2026-03-04T05:06:07.000Z",
  requestHeaders: { accept: "*/*" },
  status: 200,
  statusText: "OK",
  headers: [
    ["Link", "a"],
    ["X-Port", "H\xe2vre"],
    ["Link", "b"],
    ["Content-Encoding", "gzip"],
  ],
  type: "text/html",
  sha256: sha256(body),
  size: body.length,
};
const textOf = ({ bytes }) => gunzipSync(bytes).toString("latin1");

describe("a capture's records", () => {
  it("keep the headers' bytes and order, under a true length and digest", async () => {
    const [, head, block] = /^(.*?\r\n)\r\n(.*)\r\n\r\n$/s.exec(textOf((await captureRecords("c", capture, body))[0]));
    expect(block).toContain("Link: a\r\nX-Port: H\xe2vre\r\nLink: b\r\nX-Archive-Orig-Content-Encoding: gzip\r\n");
    expect(head).toContain(`Content-Length: ${block.length}\r\n`);
    expect(head).toContain(`WARC-Block-Digest: sha256:${sha256(Buffer.from(block, "latin1"))}\r\n`);
    expect(head).toContain(`WARC-Payload-Digest: sha256:${sha256(body)}\r\n`);
  });

  it("are the same each time, and give the body back unless they are damaged", async () => {
    const records = await captureRecords("c", capture, body);
    expect(await captureRecords("c", capture, body)).toEqual(records);
    expect(Buffer.from(await responseBody(records[0].bytes))).toEqual(body);
    expect(await responseBody(Buffer.from("no record"))).toBeUndefined();
  });

  it("make a revisit as WARC 1.1 describes it", async () => {
    const [revisit] = await captureRecords("c", { ...capture, fetchedAt: "2026-04-01T00:00:00.000Z" }, capture);
    expect(textOf(revisit).split("\r\n")).toEqual(
      expect.arrayContaining([
        "WARC-Profile: http://netpreserve.org/warc/1.1/revisit/identical-payload-digest",
        "WARC-Truncated: length",
        `WARC-Refers-To-Date: ${capture.fetchedAt}`,
        `WARC-Payload-Digest: sha256:${capture.sha256}`,
      ]),
    );
  });
});

describe("an index", () => {
  it.each([
    ["https://www2.Port.example/", "example,port)/"],
    ["https://port.example:443/Tides/", "example,port)/tides"],
    ["http://port.example.:8080//a//b/?", "example,port:8080)/a/b"],
    ["http://port.example/%7Eme/caf%C3%A9%20x", "example,port)/~me/caf%c3%a9%20x"],
    ["http://port.example/a/%252E%252E/100%", "example,port)/100%25"],
    ["http://port.example/?to=%2Fa%3Fb&filter%5Bc%5D=%23f", "example,port)/?filter[c]=%23f&to=/a?b"],
    ["http://port.example/?a-b=1&a=2&a&a=", "example,port)/?a&a=&a=2&a-b=1"],
    [`http://port.example/?PHPSESSID=${"a1".repeat(16)}&p=2`, "example,port)/?p=2"],
    [`http://port.example/(S(${"a1".repeat(12)}))/list.aspx`, "example,port)/list.aspx"],
  ])("files %s under pywb's key", (url, key) => {
    expect(surt(url)).toBe(key);
  });

  it("from an earlier release gets today's keys when it is merged", () => {
    const line = cdxj([{ ...capture, mime: "text/html", offset: 0, length: 9, filename: "a.warc.gz" }]);
    expect(line).toMatch(/^example,port\)\/tides 20260304050607 /);
    expect(mergeIndexes([line.replace("/tides ", "/tides/ ")])).toBe(line);
  });
});
