import { describe, expect, it } from "vitest";
import { score, sigmoid, softmax } from "../../lib/engine/model/linear.ts";
import { crossValidate, fitWeights, yesOrNo } from "../../scripts/fit/linear.ts";

const examples = (count, features, isYes) =>
  Array.from({ length: count }, (_, n) => yesOrNo(`site-${n}`, features, isYes));

describe("fitting", () => {
  it("finds the rates in the examples", () => {
    const [plain, bold] = [{ bias: 1 }, { bias: 1, bold: 1 }];
    const weights = fitWeights(
      [
        examples(10, plain, true),
        examples(40, plain, false),
        examples(45, bold, true),
        examples(5, bold, false),
      ].flat(),
      { pull: 0.001 },
    );
    expect(sigmoid(score(weights, plain))).toBeCloseTo(0.2, 2);
    expect(sigmoid(score(weights, bold))).toBeCloseTo(0.9, 2);
  });

  it("learns to choose among options, where several may be right", () => {
    const options = [{ links: 1 }, { size: 2 }, { size: 3 }];
    const weights = fitWeights(["a", "b", "c", "d"].map((site) => ({ site, options, right: [1, 2] })));
    expect(softmax(options.map((option) => score(weights, option)))[0]).toBeLessThan(0.1);
  });

  it("keeps a prior that no example speaks to, and leaves out what one site alone shows", () => {
    const weights = fitWeights([yesOrNo("a", { quirk: 1 }, true)], { prior: { struck: -2 } });
    expect(weights).toEqual({ struck: -2 });
  });

  it("never shows a site its own examples in cross-validation", () => {
    const choices = ["a", "b", "c", "d", "e", "f"].map((site) => yesOrNo(site, { [site]: 1 }, true));
    const without = crossValidate(choices, { leastSites: 1 });
    for (const { site } of choices) expect(without(site)).not.toHaveProperty(site);
    expect(Object.keys(without("a")).length).toBeGreaterThan(0);
  });

  it("names a feature that is no number", () => {
    expect(() => fitWeights(examples(2, { fill: Number.NaN }, true), { prior: { fill: 0 } })).toThrow('"fill" is NaN');
  });
});
