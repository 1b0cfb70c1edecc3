import { useEffect, useRef, useState } from "preact/hooks";
import { type Draft, type History, type Step, saveHistory } from "./drafts.ts";

/** The first is always kept, to start again from. */
const KEPT_STEPS = 100;

export interface Editing extends History {
  step: Step;
  busy: boolean;
  /** Takes a step, once those before it are taken. A failure changes nothing. */
  take(next: (step: Step) => Promise<Step | undefined>): Promise<void>;
  undo?(): void;
  redo?(): void;
}

export function useHistory(draft: Draft, stored: History): Editing {
  const [history, show] = useState(stored);
  const [waiting, setWaiting] = useState(0);
  const latest = useRef({ history, queue: Promise.resolve() }).current;

  const enqueue = (change: (present: History) => Promise<History>): Promise<void> => {
    setWaiting((count) => count + 1);
    const done = latest.queue.then(async () => {
      latest.history = await change(latest.history);
      await saveHistory(draft, latest.history);
      show(latest.history);
    });
    latest.queue = done.catch(() => undefined).then(() => setWaiting((count) => count - 1));
    return done;
  };
  const take: Editing["take"] = (next) =>
    enqueue(async (present) => {
      const step = await next(stepAt(present));
      if (!step) return present;
      const steps = [...present.steps.slice(0, present.at + 1), step];
      steps.splice(1, steps.length - KEPT_STEPS);
      return { steps, at: steps.length - 1 };
    });
  const move = (by: number): void =>
    void enqueue(async ({ steps, at }) => ({ steps, at: steps[at + by] ? at + by : at }));

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const isTyping = event.target instanceof Element && event.target.closest("dialog, input[type=text]");
      if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
      event.preventDefault();
      move(event.shiftKey ? 1 : -1);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  return {
    ...history,
    step: stepAt(history),
    busy: waiting > 0,
    take,
    undo: history.at > 0 ? () => move(-1) : undefined,
    redo: history.at < history.steps.length - 1 ? () => move(1) : undefined,
  };
}

const stepAt = ({ steps, at }: History): Step => steps[at] as Step;
