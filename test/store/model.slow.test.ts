import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { seeded } from "../support/faults.ts";

const PARTITIONS = ["a", "a#b", "é"];
const SORT_KEYS = Array.from({ length: 40 }, (_, n) => `${"xy"[n % 2]}#${n}`);
const ROUNDS = 8;
const STEPS = 250;

async function startTable(folder: string) {
  const child = fork("test/support/table-process.ts", [folder], {
    execArgv: ["--import", "tsx"],
    serialization: "advanced",
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child, "message");
  return {
    send: (call) => child.send(call, () => undefined),
    async ask(call) {
      child.send(call);
      return (await once(child, "message"))[0].result;
    },
    kill: () => child.kill("SIGKILL") && once(child, "exit"),
  };
}

/** Random calls, each done to `model` as it is made up: `[call, the result that it must have]`. */
function operations(random: () => number, model: Map<string, string>) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const key = () => ({ pk: pick(PARTITIONS), sk: pick(SORT_KEYS) });
  const keys = () => Array.from({ length: 1 + random() * 30 }, key);
  const text = () => String(random()).repeat(pick([1, 1, 50, 5000]));
  const id = ({ pk, sk }) => `${pk} ${sk}`;
  const writes = [
    (at = key(), value = text()) => [["put", at, value], void model.set(id(at), value)],
    (at = key(), value = text()) => [["create", at, value], !model.has(id(at)) && !!model.set(id(at), value)],
    (at = key()) => [["append", at, "+"], model.set(id(at), `${model.get(id(at)) ?? ""}+`).get(id(at))],
    (at = key()) => [["delete", at], void model.delete(id(at))],
    (all = keys().map((at) => ({ ...at, value: text() }))) => {
      for (const entry of all) model.set(id(entry), entry.value);
      return [["putMany", all]];
    },
    (all = keys()) => {
      for (const at of all) model.delete(id(at));
      return [["deleteMany", all]];
    },
  ];
  const reads = [
    (at = key()) => [["get", at], model.get(id(at))],
    (all = keys()) => [["getMany", all], all.map((at) => model.get(id(at)))],
    (pk = pick(PARTITIONS), prefix = pick(["", "x#", "y#1"]), descending = random() < 0.5) => {
      const held = SORT_KEYS.filter((sk) => sk.startsWith(prefix) && model.has(id({ pk, sk }))).sort();
      const entries = (descending ? held.reverse() : held).map((sk) => [sk, model.get(id({ pk, sk }))]);
      return [["list", { pk, prefix, descending, limit: pick([1, 7, undefined]) }], entries];
    },
  ];
  return { any: () => pick([...writes, ...reads])(), write: () => pick(writes)() };
}

it.each([1, 2, 3])("holds what a plain map holds, through random calls and kills (seed %i)", async (seed) => {
  const folder = mkdtempSync(join(tmpdir(), "tpgrid-model-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [random, model] = [seeded(seed), new Map<string, string>()];
  const next = operations(random, model);
  let table = await startTable(folder);
  for (let round = 0; round < ROUNDS; round++) {
    for (let step = 0; step < STEPS; step++) {
      const [call, result] = next.any();
      expect(await table.ask(call), `${call[0]} at step ${step} of round ${round}`).toEqual(result);
    }
    const acknowledged = new Map(model);
    table.send(next.write()[0]);
    await sleep(random() * 6);
    await table.kill();
    table = await startTable(folder);
    // Only the write that was under way may or may not have reached each of its items.
    for (const pk of PARTITIONS) {
      const found = new Map(await table.ask(["list", { pk }]));
      for (const sk of SORT_KEYS) {
        const id = `${pk} ${sk}`;
        expect([acknowledged.get(id), model.get(id)], id).toContain(found.get(sk));
        if (found.has(sk)) model.set(id, found.get(sk));
        else model.delete(id);
      }
    }
  }
  await table.kill();
});
