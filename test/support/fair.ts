// A list of events with every kind of typed value, and some that are none.
import { shopPage } from "./shop.ts";

export const FAIR_SCHEMA = {
  columns: [
    { name: "title", css: "h2" },
    { name: "price", css: ".price" },
    { name: "seats", css: ".seats", type: "number" },
    { name: "date", css: "time" },
    { name: "tags", css: ".tag", list: true },
  ],
  key: ["title"],
};

export const FAIR = [
  ["Café concert", "$1,254.99", "120", "03/04/2026", ""],
  ["Märchenabend", "$20", "45", "05/04/2026", ""],
  ["Harbour walk", "€7.50", "1,200", "tonight", "2026-04-06T19:30+02:00"],
  ["Lantern parade", "Sold out", "0", "To be announced", ""],
  ["Orchard tour", "$12", "–", "08/04/2026", ""],
  ["Glacier talk", "$9.25", "60", "09/04/2026", ""],
  ["Meadow picnic", "$15", "80", "10/04/2026", ""],
  ["Compass class", "$31", "12", "11/04/2026", ""],
];

export function fairPage(events = FAIR): string {
  const item = ([title, price, seats, date, stamp]: string[], at: number) =>
    `<li class="event"><h2><a href="/event/${encodeURIComponent(title)}">${title}</a></h2><span class="price">${price}</span>
<span class="seats">${seats}</span> <time${stamp && ` datetime="${stamp}"`}>${date}</time>
<p><i class="tag">outdoor</i>${at % 2 ? ' <i class="tag">family</i>' : ""}</p></li>`;
  return shopPage(`<ul class="events">${events.map(item).join("\n")}</ul>`);
}
