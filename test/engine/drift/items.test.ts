import { describe, expect, it } from "vitest";
import { repair, verify, verifyAndExtract } from "../../../lib/engine/drift/index.ts";
import { extract, learn } from "../../../lib/engine/records/index.ts";
import { framed, GONE_PAGE, LAMPS, lampPage, redesignedLampPage } from "../../support/lamp-shop.ts";

const samples = LAMPS.slice(0, 3).map((lamp) => ({ html: lampPage(lamp) }));
const open = learn(samples, { item: true });
const asked = learn(samples, { item: true, schema: ["title", "price", "sku", "brand", "material", "battery"] });
const changed = (from: string | RegExp, to: string) => ({ html: lampPage(LAMPS[0]).replace(from, to) });
const redesigned = LAMPS.map((lamp) => ({ html: redesignedLampPage(lamp) }));

describe("verify", () => {
  it("is quiet on another item, and tells of a new row and of a sale's markup without holding them", () => {
    expect(verify(asked, { html: lampPage(LAMPS[4]) }).status).toBe("unchanged");
    expect(verify(open, { html: lampPage(LAMPS[4]) })).toMatchObject({
      status: "cosmetic",
      notices: [expect.stringContaining('"Voltage"')],
    });
    expect(verify(asked, { html: lampPage(LAMPS[3]) })).toMatchObject({ status: "cosmetic", notices: [] });
  });

  it.each([
    ["a notice alone", GONE_PAGE],
    ["a soft 404", framed("Page not found", "<h1>Page not found</h1>")],
    [
      "a notice over the whole item",
      changed(/<button.*?button>/, "<p>Sorry, this item is no longer available.</p>").html,
    ],
  ])("calls an item gone on %s", (_, html) => {
    const { verdict, extraction } = verifyAndExtract(open, { html });
    expect(verdict).toMatchObject({ status: "empty", gone: true });
    expect([extraction.records, extract(open, { html }).records]).toEqual([[], []]);
    expect(repair(open, { html }).wrapper).toBeUndefined();
  });

  it("reads an item whose name sounds like a notice, and one that is sold out with no price", () => {
    expect(verify(asked, changed(/Heron Floor Lamp/g, "404 Not Found")).status).toBe("unchanged");
    const html = lampPage(LAMPS[2])
      .replace('<span class="price">$68.00</span>', "")
      .replace("Out of stock", "Currently unavailable");
    expect(verifyAndExtract(asked, { html })).toMatchObject({
      verdict: { status: "unchanged" },
      extraction: { records: [{ price: null }] },
    });
  });

  it.each([
    ["a challenge", "<title>Just a moment...</title><h1>Checking your browser</h1>"],
    ["a cut-off download", samples[0].html.slice(0, samples[0].html.indexOf("<table") + 3)],
    ["no bytes", ""],
  ])("calls %s blocked", (_, html) => {
    expect(verify(open, { html }).status).toBe("blocked");
  });

  it.each([
    ["a redesign", redesigned[0], /another layout/],
    ["a price that was not filled in", changed("$129.00", "{{ price }}"), /"price" is empty/],
    ["a reworded label", changed("<th>Material", "<th>Materiale"), /"material" is empty, where the page shows "Oak"/],
  ])("flags %s", (_, page, reason) => {
    const { status, reasons } = verify(asked, page);
    expect([status, reasons.join()]).toEqual(["drifted", expect.stringMatching(reason)]);
  });
});

it("tells of a label that may be the old one reworded, and leaves the column empty", () => {
  expect(verifyAndExtract(asked, changed("<th>Material", "<th>Shade lining material"))).toMatchObject({
    verdict: { status: "cosmetic", notices: [expect.stringContaining('"material" is empty')] },
    extraction: { records: [{ material: null }] },
  });
});

describe("repair", () => {
  it("keeps every column through a redesign, also a row that the page lacks", () => {
    const { wrapper, confident, lost } = repair(asked, redesigned[0]);
    expect([confident, lost]).toEqual([true, []]);
    expect(verifyAndExtract(wrapper, redesigned[1])).toMatchObject({
      verdict: { status: "unchanged" },
      extraction: {
        records: [
          {
            title: "Pebble Night Light",
            price: "$24.50",
            sku: "004377",
            brand: "Tindall",
            material: "Porcelain",
            battery: "Two cells",
          },
        ],
      },
    });
  });

  it("adds the new rows of further pages", () => {
    expect(repair(open, redesigned[0], { others: [redesigned[4]] })).toMatchObject({
      confident: true,
      added: ["voltage"],
    });
  });

  it("is not confident on a page of another kind", () => {
    const { confident, reasons } = repair(asked, {
      html: framed("About us", "<h1>About us</h1><p>We sell lamps.</p>"),
    });
    expect([confident, reasons]).toEqual([false, expect.arrayContaining([expect.stringContaining('"price"')])]);
  });

  it("takes a person's correction", () => {
    const weight = repair(asked, redesigned[0]).fields.find(({ samples: [value] }) => value === "4.2 kg");
    const { wrapper } = repair(asked, redesigned[0], { mapping: { battery: weight.id, brand: null } });
    expect(extract(wrapper, redesigned[2]).records).toMatchObject([{ battery: "1.9 kg", brand: null }]);
  });
});
