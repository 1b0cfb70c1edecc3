import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { SILENT_LOG } from "../../lib/local/log.ts";
import { LocalSchedules } from "../../lib/local/schedules.ts";

const HOURLY = { site: "shop", purpose: "run", expression: "rate(1 hour)", paused: false } as const;

async function clockwork() {
  const folder = await mkdtemp(join(tmpdir(), "tpgrid-schedules-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const state = { time: "10:00", queueIsDown: false, sent: [] as string[] };
  const queues = {
    async send(queue, [{ dueAt }]) {
      if (state.queueIsDown) throw new Error("down");
      state.sent.push(`${queue} ${dueAt.slice(11, 16)}`);
    },
  };
  // Each call is a new process on the same folder.
  const open = () => new LocalSchedules(folder, queues, SILENT_LOG, () => new Date(`2026-03-04T${state.time}Z`));
  async function sentBy(time: string): Promise<string[]> {
    state.time = time;
    await open().sendDue();
    return state.sent.splice(0);
  }
  return { state, open, sentBy };
}

it("fires once when due, across restarts, and makes up for missed times with one job", async () => {
  const { open, sentBy } = await clockwork();
  await open().put(HOURLY);
  expect(await sentBy("10:59")).toEqual([]);
  await open().put(HOURLY);
  expect(await sentBy("11:00")).toEqual(["verify 11:00"]);
  expect(await sentBy("11:00")).toEqual([]);
  expect(await sentBy("17:30")).toEqual(["verify 12:00"]);
  expect(await sentBy("18:00")).toEqual(["verify 18:00"]);
});

it("keeps a time whose job could not be sent", async () => {
  const { state, open, sentBy } = await clockwork();
  await open().put(HOURLY);
  state.queueIsDown = true;
  await expect(sentBy("11:00")).rejects.toThrow("down");
  state.queueIsDown = false;
  expect(await sentBy("11:01")).toEqual(["verify 11:00"]);
});

it("stops when paused or removed, each purpose on its own", async () => {
  const { open, sentBy } = await clockwork();
  await open().put({ ...HOURLY, paused: true });
  await open().put({ ...HOURLY, purpose: "crawl", expression: "cron(30 * * * ? *)" });
  expect(await sentBy("11:00")).toEqual(["crawl 10:30"]);
  await open().remove("shop", "crawl");
  expect(await sentBy("15:00")).toEqual([]);
});

it("spreads jobs over the jitter's window", async () => {
  const { open, sentBy } = await clockwork();
  const schedules = open();
  for (let site = 0; site < 40; site++) await schedules.put({ ...HOURLY, site: `shop-${site}`, jitterMinutes: 20 });
  const counts = [(await sentBy("10:59")).length, (await sentBy("11:10")).length, (await sentBy("11:20")).length];
  expect(counts.map(Boolean)).toEqual([false, true, true]);
  expect(counts[1] + counts[2]).toBe(40);
});

it.each(["rate(1 hour)", "cron(0 * * * ? *)"])(
  "goes on with %s once a clock that was ahead is corrected",
  async (expression) => {
    const { state, open } = await clockwork();
    const schedules = open();
    await schedules.put({ ...HOURLY, expression });
    for (const time of ["22:30", "10:05", "11:00", "12:00"]) {
      state.time = time;
      await schedules.sendDue();
    }
    expect(state.sent).toEqual(["verify 11:00", "verify 11:00", "verify 12:00"]);
  },
);

it("starts a schedule that was set while the clock was ahead, after a restart too", async () => {
  const { state, open, sentBy } = await clockwork();
  state.time = "22:30";
  await open().put(HOURLY);
  expect([await sentBy("10:05"), await sentBy("10:30"), await sentBy("11:30")]).toEqual([
    [],
    ["verify 10:30"],
    ["verify 11:30"],
  ]);
});
