import { setTimeout as sleep } from "node:timers/promises";
import type { ApiClient } from "../../client/index.ts";
import { TpgridError } from "../../engine/errors.ts";

/** As long as the server waits for its export job. */
const EXPORT = { everyMs: 3000, mostMs: 15 * 60_000 };

/**
 * A file that the server may first have to write.
 * @param asJson The same request for a page of JSON, whose refusal is worded, and whose throttling is waited out.
 */
export async function downloadFile(
  client: ApiClient,
  path: string,
  asJson: string,
  onWait: () => void,
): Promise<AsyncIterable<Uint8Array>> {
  for (let waited = 0; waited < EXPORT.mostMs; waited += EXPORT.everyMs) {
    const response = await client.fetch(path);
    if (response.status === 200 && response.body) return response.body as unknown as AsyncIterable<Uint8Array>;
    await response.body?.cancel();
    if (response.status !== 202) await client.json("GET", asJson);
    if (![202, 429].includes(response.status)) {
      throw new TpgridError("api", `The download failed with HTTP ${response.status}.`);
    }
    if (waited === 0) onWait();
    await sleep(EXPORT.everyMs);
  }
  throw new TpgridError("timeout", "The server has not written the file after 15 minutes. Its log has the cause.");
}
