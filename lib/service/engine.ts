import { type Page, type ParsedPage, parsePage } from "../engine/dom/index.ts";
import { TASKS } from "./tasks.ts";

export type PageFacts = Pick<ParsedPage, "url" | "fetchedAt" | "encoding" | "warnings">;

/** A page that the engine has parsed. Its tree stays with the engine. A copy may state another `fetchedAt`. */
export interface OpenPage extends PageFacts {
  readonly opened: Page;
}

export type TaskName = keyof typeof TASKS;
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
export type TaskArguments<Name extends TaskName> = WithOpenPages<Parameters<(typeof TASKS)[Name]>>;

type WithOpenPages<List> = { [At in keyof List]: Opened<List[At]> };
type Opened<T> = T extends ParsedPage ? OpenPage : T extends readonly (infer Item)[] ? readonly Opened<Item>[] : T;

/** The port for all work on a page's tree, which can take seconds. `serve` does it on other threads. */
export interface Engine {
  /** @throws BadPageError */
  open(page: Page): Promise<OpenPage>;
  /** Calls a task, with each open page among the arguments, or in a list among them, standing for its tree. */
  run<Name extends TaskName>(name: Name, ...given: TaskArguments<Name>): Promise<TaskResult<Name>>;
}

/** The engine on the caller's thread, for where nothing else waits: in a Lambda function or a command. */
export function inlineEngine(): Engine {
  const trees = new WeakMap<Page, ParsedPage>();
  const treeOf = (page: Page): ParsedPage => trees.get(page) ?? parsePage(page);
  return {
    async open(page) {
      const tree = parsePage(page);
      trees.set(page, tree);
      return { ...factsOf(tree), opened: page };
    },
    async run(name, ...given) {
      const parsed = mapPages(given, ({ opened, fetchedAt }) => ({ ...treeOf(opened), fetchedAt }));
      return Reflect.apply(TASKS[name], undefined, parsed);
    },
  };
}

export function factsOf({ url, fetchedAt, encoding, warnings }: ParsedPage): PageFacts {
  return { url, fetchedAt, encoding, warnings };
}

/** A task's arguments, with something else in place of each open page. */
export function mapPages<Open = OpenPage>(given: readonly unknown[], replace: (page: Open) => unknown): unknown[] {
  return given.map((value) => {
    if (Array.isArray(value)) return mapPages(value, replace);
    return typeof value === "object" && value !== null && "opened" in value ? replace(value as Open) : value;
  });
}
