// The example shop's markup.
import { html, raw } from "hono/html";
import type { Job, Product } from "./stock.ts";

type Markup = ReturnType<typeof html>;

const STYLE = `body { font: 16px/1.5 system-ui; max-width: 60rem; margin: auto; padding: 1rem } nav a { margin-right: 1rem }
  .products { display: grid; grid-template-columns: repeat(auto-fill, 13rem); gap: 1rem; padding: 0; list-style: none }
  h2 { font-size: 1rem } td, th { padding: 0.3rem 1rem 0.3rem 0; text-align: left } #stream li { height: 9rem }`;

/** Asks for a further page whenever the end of the list comes into view. */
const ENDLESS_LIST = `let next = "/api/products?page=1";
  const [stream, end] = ["#stream", "#end"].map((id) => document.querySelector(id));
  const watcher = new IntersectionObserver(async ([{ isIntersecting }]) => {
    if (!isIntersecting) return;
    watcher.unobserve(end);
    const answer = await (await fetch(next)).json();
    for (const { title, url, price } of answer.products) {
      const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
      stream.appendChild(make("li", { className: "product" })).append(
        make("a", { href: url, textContent: title }), " ", make("span", { className: "price", textContent: price }));
    }
    next = answer.next;
    if (next) watcher.observe(end);
  });
  watcher.observe(end);`;

export const dollars = (amount: number): string => `$${amount.toFixed(2)}`;

function page(title: string, main: Markup): Markup {
  return html`<!doctype html><html lang="en"><meta charset="utf-8"><title>${title} | Hearth & Home</title><style>${raw(STYLE)}</style>
<nav><a href="/">Shop</a><a href="/app">Endless shop</a><a href="/trade">Trade prices</a><a href="/jobs/north">Jobs</a></nav>
<main><h1>${title}</h1>${main}</main><footer><p>Hearth & Home is tpgrid's example shop. It sells nothing.</p></footer></html>`;
}

export function listPage(title: string, items: Product[], next?: string, asTable = false): Markup {
  const cards = items.map(
    ({ id, title, brand, price }) =>
      html`<li class="product"><h2><a href="/item/${id}">${title}</a></h2><p class="brand">${brand}</p><p class="price">${dollars(price)}</p></li>`,
  );
  const rows = items.map(
    ({ id, title, brand, price }) =>
      html`<tr><td>${dollars(price)}</td><td><a href="/item/${id}">${title}</a></td><td>${brand}</td></tr>`,
  );
  const list = asTable
    ? html`<table><tr><th>Price</th><th>Product</th><th>Made by</th></tr>${rows}</table>`
    : html`<ul class="products">${cards}</ul>`;
  return page(title, html`${list}${next && html`<p class="pager"><a rel="next" href="${next}">Next page</a></p>`}`);
}

export function itemPage({ title, brand, price, sku, isInStock, weight, description }: Product): Markup {
  return page(
    title,
    html`<p class="price">${dollars(price)}</p><p class="stock">${isInStock ? "In stock" : "Out of stock"}</p>
<p class="description">${description}</p>
<table><tr><th>Brand</th><td>${brand}</td></tr><tr><th>SKU</th><td>${sku}</td></tr><tr><th>Weight</th><td>${weight}</td></tr></table>`,
  );
}

export function appPage(): Markup {
  return page("Endless shop", html`<ul id="stream"></ul><div id="end"></div><script>${raw(ENDLESS_LIST)}</script>`);
}

export function loginPage(csrf: string, message: string): Markup {
  return page(
    "Sign in",
    html`<p>${message}</p><form method="post" action="/login"><input type="hidden" name="csrf" value="${csrf}">
<label>User <input name="user"></label> <label>Password <input name="password" type="password"></label> <button>Sign in</button></form>`,
  );
}

/** No two boards are built alike. */
export function boardPage(board: string, jobs: Job[]): Markup {
  const cards = jobs.map(
    ({ title, company, location, salary }) =>
      html`<article class="job"><h2>${title}</h2><p class="employer">${company}</p><p class="place">${location}</p><p class="pay">${salary}</p></article>`,
  );
  const rows = jobs.map(
    ({ title, company, location, salary }) =>
      html`<tr><td>${company}</td><td>${title}</td><td>${salary}</td><td>${location}</td></tr>`,
  );
  const table = html`<table><tr><th>Employer</th><th>Position</th><th>Pay</th><th>Where</th></tr>${rows}</table>`;
  return page(`Jobs in the ${board}`, board === "north" ? html`<section>${cards}</section>` : table);
}
