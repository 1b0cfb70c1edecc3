/**
 * Tells when a page has done what a stir (loading, an answer, a scroll) set off. Only the timers that were set soon
 * after it count, so that a clock or a carousel does not keep the page busy for ever.
 */
export function watchCalm() {
  const [ECHO_MS, LONGEST_TIMER_MS, LONGEST_UNREST_MS, POLL_MS] = [200, 3000, 1500, 10];
  const { setTimeout, clearTimeout, requestAnimationFrame } = window;
  const timers = new Map<number, { setAt: number; dueAt: number }>();
  let [changedAt, actedAt] = [0, 0];

  const observer = new MutationObserver(() => {
    changedAt = performance.now();
  });
  const observe = (root: Node) => observer.observe(root, { childList: true, characterData: true, subtree: true });
  observe(document);
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    observe(root);
    return root;
  };

  Object.assign(window, {
    setTimeout(callback: () => void, delay = 0, ...rest: []) {
      const id = setTimeout(callback, delay, ...rest);
      const setAt = performance.now();
      if (delay <= LONGEST_TIMER_MS) timers.set(id, { setAt, dueAt: setAt + Number(delay) });
      return id;
    },
    clearTimeout(id: number) {
      timers.delete(id);
      clearTimeout(id);
    },
  });

  const frame = () => new Promise((drawn) => requestAnimationFrame(drawn));

  return {
    frame,
    act(): void {
      actedAt = performance.now();
      timers.clear();
    },
    async calm(quietMs: number): Promise<void> {
      // Scroll events and observers of what is in view are served with a frame.
      await frame();
      await frame();
      const stirredAt = performance.now();
      for (;;) {
        const now = performance.now();
        const echoes = [...timers.values()].filter(({ setAt }) => setAt >= actedAt && setAt <= stirredAt + ECHO_MS);
        const dueAt = echoes.reduce((latest, timer) => Math.max(latest, timer.dueAt), stirredAt);
        if (now >= Math.max(dueAt, Math.min(changedAt, dueAt + LONGEST_UNREST_MS)) + quietMs) return;
        await new Promise((resume) => setTimeout(resume, POLL_MS));
      }
    },
  };
}
