// Lambda bills memory by the second, and a worker mostly waits. So on AWS a small worker takes each job first, and
// gives up the few that need a large one.
import { unwrapPage } from "../engine/dom/index.ts";
import type { Engine } from "./engine.ts";
import type { Services } from "./ports.ts";

/** The memory to allow for each byte, with a margin: a dense page needs about 80 times its size. */
const ROOM_PER_BYTE = { page: 128, records: 32, files: 4 };
/** What the runtime, the code and uncollected garbage take, whatever the job. */
const BASE_MB = 256;

/** The bytes of a page, of files, or of records as JSON, that a worker can hold. */
export function roomFor(what: keyof typeof ROOM_PER_BYTE, memoryMb: number): number {
  return (Math.max(memoryMb - BASE_MB, 0) * 2 ** 20) / ROOM_PER_BYTE[what];
}

/** The job is to be done again by a large worker. Nothing has failed, so nothing may catch this and go on. */
export class OutgrownError extends Error {}

/** @throws OutgrownError unless this worker has room for so many bytes. */
export function needRoom(
  { config: { smallWorkerMb = Infinity } }: Pick<Services, "config">,
  what: keyof typeof ROOM_PER_BYTE,
  bytes: number,
): void {
  if (bytes > roomFor(what, smallWorkerMb)) throw new OutgrownError(`${bytes} bytes of ${what}`);
}

/** An engine that opens no page for which the worker has no room. */
export function withinRoom(engine: Engine, config: Services["config"]): Engine {
  return {
    ...engine,
    async open(page) {
      needRoom({ config }, "page", unzippedSize(page.html));
      return engine.open(page);
    },
  };
}

/** @throws BadPageError for a gzipped file that holds no page. */
export function unzippedSize(html: string | Uint8Array): number {
  const isGzip = typeof html !== "string" && html[0] === 0x1f && html[1] === 0x8b;
  return (isGzip ? unwrapPage(html).bytes : html).length;
}
