/** Pages differ by more than their records do, so no baseline counts for more records than this. */
const MOST_TRUSTED = 16;
const MOST_TRIALS = 60;
const UNLIKELY = 0.01;

/**
 * Whether `count` of `total` is too many for chance, where a baseline of `seen` records had the share `usual`.
 * It is the upper tail of a beta-binomial with Jeffreys' prior.
 */
export function isSurprising(count: number, total: number, usual: number, seen: number): boolean {
  const trials = Math.min(total, MOST_TRIALS);
  const weight = Math.min(seen, MOST_TRUSTED);
  const [a, b] = [0.5 + usual * weight, 0.5 + (1 - usual) * weight];
  let chance = 1;
  for (let n = 0; n < trials; n++) chance *= (b + n) / (a + b + n);
  let tail = 1;
  for (let k = 0; k < Math.round((count * trials) / total); k++) {
    tail -= chance;
    chance *= ((trials - k) * (a + k)) / ((k + 1) * (b + trials - k - 1));
  }
  return tail < UNLIKELY;
}
