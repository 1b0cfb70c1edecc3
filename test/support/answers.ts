const WOODS = "Alder Birch Cedar Damson Elm Fir Gorse Hazel Ivy Juniper Larch Maple Oak Pine Rowan Spruce Teak".split(
  " ",
);
const THINGS = "Lamp Stool Shelf Bench Mirror Clock Desk".split(" ");

/** Made-up goods, numbered from `first`. */
export function goods(count: number, first = 0) {
  return Array.from({ length: count }, (_, at) => {
    const n = first + at;
    return {
      id: 500 + n,
      name: `${WOODS[n % WOODS.length]} ${THINGS[n % THINGS.length]}`,
      price: 12.25 + ((n * 37) % 90),
      stock: (n * 7) % 23,
      url: `/goods/${500 + n}`,
    };
  });
}

export type Good = ReturnType<typeof goods>[number];

export function cards(list: Good[]): string {
  const card = ({ id, name, price, url }: Good): string =>
    `<li class="card"><img src="/i/${id}.jpg" alt=""><h3><a href="${url}">${name}</a></h3><span class="price">$${price}</span></li>`;
  return list.map(card).join("\n");
}

export function rows(list: Good[]): string {
  return list.map(({ name, price, stock }) => `<tr><td>${name}</td><td>$${price}</td><td>${stock}</td></tr>`).join("");
}

export function framed(main: string): string {
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Goods</title></head><body>
<header><nav><a href="/">Home</a> <a href="/about">About</a></nav></header><main><h1>Goods</h1>${main}</main>
<footer><p>The goods shed</p></footer></body></html>`;
}

export function rss(list: Good[], head = ""): string {
  const item = ({ id, name, url }: Good): string =>
    `<item><title>${name}</title><link>https://shed.example${url}</link>
<pubDate>${new Date(Date.UTC(2026, 0, id - 499, 9)).toUTCString()}</pubDate></item>`;
  return `<?xml version="1.0"?><rss version="2.0"><channel><title>Goods</title>${head}${list.map(item).join("")}</channel></rss>`;
}
