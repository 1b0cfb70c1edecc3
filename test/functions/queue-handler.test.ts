import type { Context, SQSRecord } from "aws-lambda";
import { afterAll, afterEach, describe, expect, it, vi } from "vitest";
import { queueHandler } from "../../lib/aws/queue-handler.ts";
import type { AwsServices } from "../../lib/aws/services.ts";
import * as telemetry from "../../lib/aws/telemetry.ts";
import type { IngestJob, Worker } from "../../lib/service/messages.ts";
import { OutgrownError } from "../../lib/service/room.ts";

const logged: object[] = [];
const logWith = vi.spyOn(telemetry, "logWith").mockImplementation((bound) => ({ error: () => logged.push(bound) }));
afterAll(() => logWith.mockRestore());
afterEach(() => vi.useRealTimers());

const job = (site: string): IngestJob => ({ kind: "release-held", site });
const s3Event = (object: object, eventName = "ObjectCreated:Put"): object => ({
  Records: [{ eventName, s3: { object } }],
});

async function deliver(
  bodies: unknown[],
  worker: Worker<"ingest"> = async () => {},
  attempt = 1,
  largeTwin = undefined,
) {
  const seen: IngestJob[] = [];
  const queues = { retryAfter: vi.fn(async () => {}), acknowledge: vi.fn(async () => {}) };
  const handler = queueHandler({ queues, largeTwin } as unknown as AwsServices, "ingest", (services, job, delivery) => {
    seen.push(job);
    return worker(services, job, delivery);
  });
  const Records = bodies.map((body, index) => ({
    messageId: `m${index}`,
    receiptHandle: `r${index}`,
    body: typeof body === "string" ? body : JSON.stringify(body),
    attributes: { ApproximateReceiveCount: String(attempt) },
  })) as SQSRecord[];
  const end = Date.now() + 130_000;
  const { batchItemFailures } = await handler({ Records }, {
    getRemainingTimeInMillis: () => end - Date.now(),
  } as Context);
  return { seen, queues, failed: batchItemFailures.map(({ itemIdentifier }) => itemIdentifier) };
}

describe("a queue's handler", () => {
  it("turns an S3 event into an upload of that version, beside ordinary jobs", async () => {
    const { seen } = await deliver([
      s3Event({ key: "caf%C3%A9+shop/a%2Bb.html", versionId: "v1", sequencer: "FF" }),
      job("a"),
    ]);
    expect(seen).toEqual([
      { kind: "upload", key: "café shop/a+b.html", version: "v1", sequence: expect.stringMatching(/^0+FF$/) },
      job("a"),
    ]);
  });

  it("passes over test events, folder markers and deletions", async () => {
    const bodies = [
      { Event: "s3:TestEvent" },
      s3Event({ key: "shop/" }),
      s3Event({ key: "a.html" }, "ObjectRemoved:Delete"),
    ];
    expect(await deliver(bodies)).toMatchObject({ seen: [], failed: [] });
  });

  it("fails only the unreadable messages of a batch", async () => {
    const { seen, failed } = await deliver(["<html>", "null", job("a"), {}, s3Event({ key: "%E0" }), job("b")]);
    expect(seen).toEqual([job("a"), job("b")]);
    expect(failed).toEqual(["m0", "m1", "m3", "m4"]);
  });

  it("logs a failed job with its site, and has it return later each time", async () => {
    const failing = (): Promise<void> => Promise.reject(new Error("Throttled"));
    expect((await deliver([job("a")], failing, 1)).queues.retryAfter).toHaveBeenCalledWith("ingest", "r0", 15);
    expect((await deliver([job("a")], failing, 4)).queues.retryAfter).toHaveBeenCalledWith("ingest", "r0", 120);
    expect(logged.at(-1)).toMatchObject({ job: "release-held", site: "a", attempt: 4 });
  });

  it("shares the time among a batch, and hands back what an overrun leaves no time for", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const allowed: number[] = [];
    const { failed } = await deliver([job("a"), job("b"), job("c")], async (_, __, { remainingMs }) => {
      allowed.push(remainingMs());
      vi.advanceTimersByTime(allowed.length === 1 ? 20_000 : 70_000);
    });
    expect(allowed).toEqual([40_000, 50_000]);
    expect(failed).toEqual(["m2"]);
  });

  it("acknowledges one by one only in a batch that keeps coming back", async () => {
    expect((await deliver([job("a"), job("b")])).queues.acknowledge).not.toHaveBeenCalled();
    expect((await deliver([job("a"), job("b")], undefined, 3)).queues.acknowledge).toHaveBeenCalledTimes(2);
  });
});

describe("a small worker", () => {
  const upload = s3Event({ key: "shop/a.html", versionId: "v1" });

  it("hands its twin what it has outgrown, and no other failure", async () => {
    const twin = vi.fn(async () => {});
    expect((await deliver([upload], () => Promise.reject(new Error("throttled")), 1, twin)).failed).toEqual(["m0"]);
    expect(twin).not.toHaveBeenCalled();
    expect((await deliver([upload], () => Promise.reject(new OutgrownError()), 1, twin)).failed).toEqual([]);
    expect(twin).toHaveBeenCalledWith(expect.objectContaining({ job: expect.objectContaining({ kind: "upload" }) }));
  });

  it("does not begin a job that may have killed it, or one of no known size", async () => {
    const twin = vi.fn(async () => {});
    expect((await deliver([upload], undefined, 2, twin)).seen).toEqual([]);
    expect((await deliver([job("a")], undefined, 1, twin)).seen).toEqual([]);
    expect(twin.mock.calls.map(([{ attempt }]) => attempt)).toEqual([2, 1]);
  });

  it("fails the message when its twin fails", async () => {
    expect((await deliver([job("a")], undefined, 1, () => Promise.reject(new Error("killed")))).failed).toEqual(["m0"]);
  });
});
