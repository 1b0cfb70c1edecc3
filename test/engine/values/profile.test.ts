import { expect, it } from "vitest";
import { patternOverlap } from "../../../lib/engine/values/likeness.ts";
import { hashCell, isValueProfile, profileValues, rememberedHashes } from "../../../lib/engine/values/profile.ts";

const column = (make: (n: number) => string, length = 10): string[] => Array.from({ length }, (_, n) => make(n));

it("records fill, patterns and recurring words", () => {
  const profile = profileValues(["12 points", null, "1,340 points"], "number");
  expect(profile).toMatchObject({ records: 3, filled: 2, patterns: { "9 a": 1 }, words: { points: 1 } });
  expect(rememberedHashes(profile)).toEqual([hashCell("12 Points"), undefined, hashCell("1340 points")]);
});

it("reduces links to their shape", () => {
  const links = column((n) => `https://example.org/docs/${n}/paper-${n}.pdf?v=${n}`);
  expect(profileValues(links, "link").patterns).toEqual({ "/a/9/a.pdf?v": 1 });
});

it("stays small however long the column is, and survives storage", () => {
  const stored = JSON.stringify(
    profileValues(
      column((n) => `Item ${n} ${"word ".repeat(100)}`, 20_000),
      "text",
    ),
  );
  expect(stored.length).toBeLessThan(1000);
  expect(isValueProfile(JSON.parse(stored))).toBe(true);
  expect(isValueProfile({ ...JSON.parse(stored), mix: "none" })).toBe(false);
});

it("finds other values of one kind more alike than values of another", () => {
  const prices = profileValues(
    column((n) => `$${n + 10}.99`),
    "money",
  );
  expect(
    patternOverlap(
      prices,
      profileValues(
        column((n) => `$${n + 70}.50`),
        "money",
      ),
    ),
  ).toBeGreaterThan(0.9);
  expect(
    patternOverlap(
      prices,
      profileValues(
        column((n) => `${n} comments`),
        "number",
      ),
    ),
  ).toBeLessThan(0.4);
});
