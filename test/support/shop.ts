// A small shop whose list page comes in several designs.
const SUBJECTS = ["Harbour", "Orchard", "Lantern", "Glacier", "Meadow", "Compass", "Thistle", "Ember", "Quarry"];
const ENDINGS = ["at Dusk", "in Winter", "of the North", "and Other Stories", "Revisited", "by Moonlight", "Diaries"];
const AUTHORS = ["Ada Lindqvist", "Bram Okafor", "Chloe Marchetti", "Dev Raman", "Edith Varga"];

export function books(count = 8, first = 0) {
  return Array.from({ length: count }, (_, at) => {
    const n = first + at;
    return {
      title: `The ${SUBJECTS[n % SUBJECTS.length]} ${ENDINGS[n % ENDINGS.length]}${n < 63 ? "" : `, part ${n}`}`,
      author: AUTHORS[n % AUTHORS.length],
      price: `$${10 + ((n * 7) % 40)}.${n % 2 ? "50" : "99"}`,
      path: `/book/${1000 + n}`,
    };
  });
}

export function shopPage(main: string, head = "") {
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Books | Corner Shop</title>${head}</head><body>
<nav><a href="/">Home</a> <a href="/about">About</a> <a href="/basket">Basket</a></nav>
<main><h1>Books</h1>${main}</main><footer>Corner Shop</footer></body></html>`;
}

export function listPage(items = books(), head = "") {
  const item = ({ title, author, price, path }) =>
    `<li class="book"><h2 class="title"><a href="${path}">${title}</a></h2><p class="author">${author}</p><span class="price">${price}</span></li>`;
  return shopPage(`<ul class="books">${items.map(item).join("\n")}</ul>`, head);
}

/** The same fields as a table, in another order. */
export function tablePage(items = books()) {
  const row = ({ title, author, price, path }) =>
    `<tr><td>${price}</td><td><a href="${path}">${title}</a></td><td>${author}</td></tr>`;
  return shopPage(`<table><tr><th>Price</th><th>Title</th><th>Author</th></tr>${items.map(row).join("\n")}</table>`);
}

/** And as tiles. */
export function tilePage(items = books()) {
  const tile = ({ title, author, price, path }) =>
    `<article class="tile"><em class="by">${author}</em><div><b class="cost">${price}</b></div><h3><a href="${path}">${title}</a></h3></article>`;
  return shopPage(`<section class="tiles">${items.map(tile).join("\n")}</section>`);
}

/** A list that has nothing in common with the books. */
export function timetablePage() {
  const row = (n) =>
    `<tr><td>${6 + n}:${10 + n * 5}</td><td>Platform ${(n % 4) + 1}</td><td>${40 + n * 3} km</td></tr>`;
  const rows = Array.from({ length: 9 }, (_, n) => row(n)).join("");
  return shopPage(`<table><tr><th>Departs</th><th>From</th><th>Distance</th></tr>${rows}</table>`);
}

export const EMPTY_PAGE = shopPage('<ul class="books"></ul><p class="notice">No results found.</p>');

export const CAPTCHA_PAGE = `<!doctype html><html><head><title>Just a moment...</title></head>
<body><h1>Verify you are human</h1><form><div class="captcha"></div></form></body></html>`;

export function articlePage({ title = "Why the harbour froze", date = "12 March 2026", language = "en" } = {}) {
  const paragraphs = [
    "The harbour froze over on Tuesday for the first time in forty years, and the ferries stayed at their moorings while the town came down to look at the ice.",
    "Officials said that a week of still, clear nights had cooled the shallow water faster than the tide could mix it, which is rare on this part of the coast.",
    "Fishing crews, who lose a day's earnings for each day in port, asked the council to hire an icebreaker from the next town. The council will decide on Friday.",
    "Older residents remember skating to the lighthouse, but the coastguard warned that the ice is nowhere thicker than a hand, and that nobody should walk on it.",
    "A thaw is expected at the weekend, when the wind turns to the west and brings rain. Until then the buses will run every half hour around the bay instead.",
  ];
  return `<!doctype html><html lang="${language}"><head><title>${title} | Coast News</title><meta property="og:type" content="article"></head>
<body><nav><a href="/">Home</a> <a href="/news">News</a></nav><article><h1>${title}</h1>
<p class="byline">By Edith Varga. <span class="published">Published ${date}</span></p>${paragraphs.map((text) => `<p>${text}</p>`).join("")}</article></body></html>`;
}
