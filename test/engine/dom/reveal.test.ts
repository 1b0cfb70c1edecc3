import { describe, expect, it } from "vitest";
import { asWritten, parsePage, serialize, textOf } from "../../../lib/engine/dom/index.ts";
import { analyze, extract, fromXtm, learn, toXtm } from "../../../lib/index.ts";

const shown = (html) => textOf(parsePage({ html }).document.body);
const shadow = (inner, light = "") => `<x-box><template shadowrootmode="open">${inner}</template>${light}</x-box>`;
const TEAS = ["Assam Gold", "Blue Oolong", "Ceylon Leaf", "Dragon Well", "Earl Grey", "Fine Sencha"];
const items = TEAS.map((name, at) => `<li><a href="/t/${at}">${name}</a> <b class="price">$${at + 3}.50</b></li>`);
const titles = (html) => extract(learn({ html }), { html }).records.map(({ title }) => title);

describe("a declarative shadow tree", () => {
  it("takes its host's children into its slots, and drops those that have none", () => {
    const inner = '<h2><slot name="title">Untitled</slot></h2><p><slot></slot></p><p><slot name="by">Anon</slot></p>';
    expect(shown(shadow(inner, 'Body<b slot="title">Head</b><i slot="none">Lost</i>'))).toBe("Head Body Anon");
  });

  it("passes a slot on to an inner host", () => {
    const inner = shadow('(<slot name="a"></slot>)', '<slot slot="a"></slot>');
    expect(shown(shadow(`[${inner}]`, "deep"))).toBe("[(deep)]");
  });

  it("holds records and text like any markup", () => {
    const card = '<h3><a href="/t"><slot></slot></a></h3><span class="price"><slot name="price"></slot></span>';
    const cards = TEAS.map((name, at) =>
      shadow(card.replace("/t", `/t/${at}`), `${name}<b slot="price">$${at}.25</b>`),
    );
    expect(titles(`<main>${cards.join("")}</main>`)).toEqual(TEAS);
    const text = "The ferry will run twice a day through the winter, weather allowing, from the old stone slip.";
    expect(analyze({ html: `${shadow(`<h1>Ferry</h1><p>${text}</p>`)}<footer>Post</footer>` }).text).toBe(text);
  });

  it("stays as written in an archive", () => {
    const html = shadow("<slot></slot>", "Tea");
    expect(serialize(asWritten({ html }).document)).toContain(html);
    expect(fromXtm(toXtm({ html }))).toContain(html);
  });
});

describe("<noscript>", () => {
  const list = `<ul>${items.join("")}</ul>`;

  it("gives the list that scripts would have shown", () => {
    expect(titles(`<div id="app"></div><noscript>${list}</noscript>`)).toEqual(TEAS);
  });

  it("is left shut where it is a notice, or repeats the page", () => {
    expect(shown("<p>Tea</p><noscript><p>Turn on JavaScript.</p></noscript>")).toBe("Tea");
    expect(titles(`${list}<noscript>${list}</noscript>`)).toEqual(TEAS);
  });
});
