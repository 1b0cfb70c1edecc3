// The program of each thread of `EngineThreads`. It is sent one call at a time.
import { parentPort } from "node:worker_threads";
import { type ParsedPage, parsePage } from "../engine/dom/index.ts";
import { factsOf, mapPages } from "../service/engine.ts";
import { TASKS } from "../service/tasks.ts";
import { answerWith, type Call, failWith, type SentPage } from "./engine-messages.ts";

/** Of markup. A tree is many times larger. */
const KEPT_CHARACTERS = 4 * 2 ** 20;
/** Each that outlives its use must be copied by the garbage collector, and a small page is soon parsed again. */
const KEPT_TREES = 4;
const FORGET_AFTER_MS = 10_000;

/** The one that was used longest ago comes first. */
const trees = new Map<number, ParsedPage>();
const forgetting = setTimeout(() => trees.clear(), FORGET_AFTER_MS);

function treeOf({ id, opened }: SentPage): ParsedPage {
  const kept = trees.get(id);
  trees.delete(id);
  if (!kept) makeRoom(opened.html.length);
  const tree = kept ?? parsePage(opened);
  trees.set(id, tree);
  return tree;
}

function makeRoom(wanted: number): void {
  let characters = [...trees.values()].reduce((sum, { source }) => sum + source.length, wanted);
  for (const [id, { source }] of trees) {
    if (characters <= KEPT_CHARACTERS && trees.size < KEPT_TREES) return;
    trees.delete(id);
    characters -= source.length;
  }
}

async function perform({ task, given }: Call): Promise<unknown> {
  if (!task) return factsOf(treeOf(given[0] as SentPage));
  const parsed = mapPages<SentPage>(given, (page) => ({ ...treeOf(page), fetchedAt: page.fetchedAt }));
  return Reflect.apply(TASKS[task], undefined, parsed);
}

parentPort?.on("message", async (call: Call) => {
  const answer = await perform(call).then(answerWith).catch(failWith);
  parentPort?.postMessage(answer);
  forgetting.refresh();
});
