// Spares a large dataset from being written by several workers at once, or once for each of thirty runs in a row.
// Nothing else depends on this: a worker that came out of turn would only waste its time.
import { randomUUID } from "node:crypto";
import { changeDataset, type Dataset } from "../../store/datasets.ts";
import type { Services } from "../ports.ts";

const LARGE_BYTES = 1_000_000;
const REST = { bytesASecond: 1_000_000, mostSeconds: 300 };
/** A claim lasts as long as an invocation can. */
const CLAIM = { seconds: 360, pollSeconds: 5 };

/** How long to wait before asking again: while a worker is at it, and then while the table rests. */
export function secondsToWait({ claim, table }: Dataset, now: Date): number {
  const since = (time: string): number => (now.getTime() - Date.parse(time)) / 1000;
  if (claim && Math.abs(since(claim.at)) < CLAIM.seconds) return CLAIM.pollSeconds;
  if (!table?.delivered || table.bytes < LARGE_BYTES || since(table.at) < 0) return 0;
  return Math.max(0, Math.ceil(Math.min(table.bytes / REST.bytesASecond, REST.mostSeconds) - since(table.at)));
}

/** Does the work, unless it is large and another worker has just claimed it. */
export async function inTurn<T>(
  { table, now }: Services,
  name: string,
  bytes: number,
  work: () => Promise<T>,
): Promise<T | undefined> {
  if (bytes < LARGE_BYTES) return work();
  const claim = { id: randomUUID(), at: now().toISOString() };
  const isOurs = (dataset: Dataset | undefined): dataset is Dataset => dataset?.claim?.id === claim.id;
  const claimed = await changeDataset(table, name, (dataset) =>
    dataset && secondsToWait(dataset, now()) === 0 ? { ...dataset, claim } : undefined,
  );
  if (!isOurs(claimed)) return undefined;
  try {
    return await work();
  } finally {
    await changeDataset(table, name, (dataset) => (isOurs(dataset) ? { ...dataset, claim: undefined } : undefined));
  }
}
