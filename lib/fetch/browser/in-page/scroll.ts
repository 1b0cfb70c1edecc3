import type { Tree } from "./tree.ts";

/** Scrolls the page and every pane in it. Never by more than is in view, since some lists hold no more than that. */
export function scrolling({ elementsIn }: Tree, frame: () => Promise<unknown>) {
  const [SMALLEST_PANE, SHARE_OF_VIEW] = [80, 0.9];

  function panes(): Element[] {
    const page = document.scrollingElement ?? document.documentElement;
    const inner = elementsIn(document).filter((element) => {
      const { clientHeight, scrollHeight } = element;
      if (element === page || clientHeight < SMALLEST_PANE || scrollHeight <= clientHeight) return false;
      return /auto|scroll/.test(getComputedStyle(element).overflowY);
    });
    return [page, ...inner];
  }

  function move(pane: Element, views: number): boolean {
    const before = pane.scrollTop;
    pane.scrollBy({ top: views * SHARE_OF_VIEW * Math.min(pane.clientHeight, innerHeight), behavior: "instant" });
    return Math.abs(pane.scrollTop - before) >= 1;
  }

  return {
    /** False at the end. */
    scroll: (): boolean => panes().filter((pane) => move(pane, 1)).length > 0,
    /** Comes to the end anew, for lists that did not heed the first time, or are too short to be scrolled. */
    async nudge(): Promise<void> {
      const all = panes();
      for (const pane of all) move(pane, -1);
      await frame();
      await frame();
      for (const pane of all) move(pane, 1);
      document.dispatchEvent(new Event("scroll", { bubbles: true }));
    },
  };
}
