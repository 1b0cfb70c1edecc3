// Mending a table in the console.
import { expect, it } from "vitest";
import {
  button,
  cell,
  choose,
  downloaded,
  headers,
  origin,
  page,
  poll,
  records,
  serve,
  shown,
} from "../support/console.ts";
import { books, listPage, shopPage, tablePage } from "../support/shop.ts";

const said = () => page.locator(".pane > footer output").innerText();

async function fetchPage(url: string) {
  await page.goto(serve.url);
  await page.getByLabel("Or its address").fill(url);
  await button("Fetch").click();
}

async function rename(column: string, name: string) {
  await button(`Column ${column}`).click();
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.keyboard.press("Enter");
  await button(`Column ${name}`).waitFor();
}

it("adds a column at a click, says why another click does nothing, and undoes", async () => {
  await choose(listPage());
  await button("Ask for…").click();
  await page.getByLabel("The columns that you want").fill("title");
  await button("Find them").click();
  await poll(headers).toEqual(["title"]);

  await shown().getByText(books()[1].price).click();
  await poll(headers).toEqual(["title", "price"]);
  await cell(books()[7].price).waitFor();
  await shown().getByText(books()[2].price).click();
  await poll(said).toBe("That is the column price.");
  await shown().getByRole("heading", { name: "Books" }).click();
  await poll(said).toMatch(/in no list/);

  await button("Undo").click();
  await poll(headers).toEqual(["title"]);
  await page.keyboard.press("Control+Shift+Z");
  await poll(headers).toEqual(["title", "price"]);
  await shown().getByRole("link", { name: "About" }).click();
  await cell("Basket").waitFor();
});

it("adds the part of a value that is dragged over, in a link too", async () => {
  const line = ({ title, author }, n) =>
    `<li><h2><a href="/${n}">${title} (${1990 + n})</a></h2><p class="size">${author}, ${200 + n} pages</p></li>`;
  await choose(shopPage(`<ul>${books().map(line).join("")}</ul>`));
  await poll(records).toBe(8);
  // Playwright's own drag waits for a timer in each frame, which never fires where scripts are off.
  const cdp = await page.context().newCDPSession(page);
  for (const [part, last] of [
    ["201", "207"],
    ["1991", "1997"],
  ]) {
    const holder = shown().getByText(part);
    const [from, to] = await holder.evaluate((element, part) => {
      const [range, at] = [new Range(), element.textContent.indexOf(part)];
      range.setStart(element.firstChild, at);
      range.setEnd(element.firstChild, at + part.length);
      const [inner, outer] = [range.getBoundingClientRect(), element.getBoundingClientRect()];
      return [inner.left, inner.right].map((x) => (x - outer.left) / outer.width);
    }, part);
    const { x, y, width, height } = await holder.boundingBox();
    for (const [type, at] of Object.entries({ mousePressed: from, mouseMoved: to, mouseReleased: to })) {
      const place = { x: x + at * width, y: y + height / 2 };
      await cdp.send("Input.dispatchMouseEvent", { type, ...place, button: "left", buttons: 1, clickCount: 1 });
    }
    await cell(last).waitFor();
  }
});

it("splits, joins, retypes and leaves rows out in the table", async () => {
  const line = ({ title, author, price }, n) =>
    `<li><h2>${title}</h2><p class="author">${author}</p><p class="size">${200 + n} pages · ${n + 1} maps</p>
    <span class="price">${price}</span></li>`;
  await choose(shopPage(`<ul>${books().map(line).join("")}</ul>`));
  await poll(headers).toEqual(["title", "price", "author", "details"]);
  await button("Column details").click();
  await button("Split…").click();
  await page.getByLabel("Names of its parts").fill("pages, maps");
  await button("Split").click();
  await cell("207 pages").waitFor();

  await button("Column title").click();
  await button("Join with another…").click();
  await page.getByLabel("Put after title").selectOption("author");
  await button("Join").click();
  await button("Leave out row 2").click();
  await page.getByRole("button", { name: /^Rows whose title is/ }).click();
  await button("1 row left out").waitFor();
  await button("Column maps").click();
  await page.getByLabel("Type", { exact: true }).selectOption("text");
  await cell("207").waitFor();

  const rows = JSON.parse(await downloaded(button("Download JSON")));
  const { title, author } = books()[2];
  expect(rows).toHaveLength(7);
  expect(rows[1]).toEqual({
    title: `${title} ${author}`,
    price: { amount: 24.99, currency: "$" },
    pages: 202,
    maps: "3 maps",
  });
});

it("fetches the page once, and keeps its edits through the grid, a failed request, Back and a reload", async () => {
  let fetches = 0;
  const shop = await origin(({ url }) =>
    url === "/" ? { body: fetches++ ? tablePage(books(3)) : listPage() } : { status: 404 },
  );
  await fetchPage(`${shop.url}/nowhere`);
  await page.locator(".field").getByText(/404/).waitFor();
  await page.getByLabel("Or its address").fill(new URL(shop.url).host);
  await button("Fetch").click();
  await rename("price", "cost");

  await page.getByRole("link", { name: "grid", exact: true }).click();
  await page.locator(".block").waitFor();
  await page.goBack();
  await page.route("**/v1/inspect", (route) => route.abort(), { times: 1 });
  await button("Column author").click();
  await button("Drop").click();
  await page.getByText(/does not answer/).waitFor();
  await page.goBack();
  await page.goForward();
  await page.reload();
  await poll(headers).toEqual(["title", "url", "cost", "author"]);
  expect((await downloaded(button("Download CSV"))).trim().split("\n")).toHaveLength(9);
  await button("Undo").click();
  await button("Column price").waitFor();
  expect(fetches).toBe(1);
});

it("saves a site with its columns or not at all, and goes on after a lost answer", async () => {
  const shop = await origin(() => ({ body: listPage() }));
  await fetchPage(shop.url);
  await rename("price", "cost");
  await page.route("**/v1/sites/cut?*", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button("Save as a site").click();
  await page.getByLabel("Name", { exact: true }).fill("cut");
  await button("Save").click();
  await page.getByText(/does not answer/).waitFor();
  expect(await serve.call("GET", "/v1/sites/cut")).toMatchObject({
    schedule: "rate(1 day)",
    status: { columns: ["title", "url", "cost", "author"] },
  });
  await button("Save").click();
  await page.getByText("8 records", { exact: true }).waitFor();
});

it("downloads all pages, and says so where one is not like the first", async () => {
  const next = (to) => `<link rel="next" href="/${to}">`;
  const pages = {
    "/1": listPage(books(), next(2)),
    "/2": listPage(books(8, 8), next(3)),
    "/3": tablePage(books(8, 16)),
  };
  const shop = await origin(({ url }) => (pages[url] ? { body: pages[url] } : { status: 404 }));
  await fetchPage(`${shop.url}/1`);
  await button("Download JSON").click();
  await button("Fetch all and download").click();
  await page.getByText(/16 records from 2 pages. Page 3 was not read/).waitFor();
  pages["/3"] = listPage(books(8, 16));
  const rows = JSON.parse(await downloaded(button("Fetch all and download")));
  expect(rows.map(({ title }) => title)).toEqual(books(24).map(({ title }) => title));
});

it("downloads a list whose pages are behind a form", async () => {
  const pager = '</ul><form method="post"><button name="page" value="2">Next</button></form>';
  const shop = await origin(({ method }) => ({
    body: method === "POST" ? listPage(books(8, 8)) : listPage().replace("</ul>", pager),
  }));
  await fetchPage(shop.url);
  await button("Download JSON").click();
  const rows = JSON.parse(await downloaded(button("Fetch all and download")));
  expect(rows.map(({ title }) => title)).toEqual(books(16).map(({ title }) => title));
});

it("warns before it downloads a part of a list whose rest is behind a script", async () => {
  await choose(listPage().replace("</ul>", '</ul><button class="more">Load more</button>'));
  await button("Download CSV").click();
  await page.getByText(/8 records from 1 page. The list shows that there is more/).waitFor();
});

it("extracts a file that is dropped on the page pane", async () => {
  await choose(listPage());
  await poll(records).toBe(8);
  const cdp = await page.context().newCDPSession(page);
  const data = { items: [], files: [`${process.cwd()}/examples/rivers.html`], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await cdp.send("Input.dispatchDragEvent", { type, x: 300, y: 400, data });
  await page.getByRole("heading", { name: "rivers.html" }).waitFor();
});

it("reaches the hole of a link in the grid, far down a long list", async () => {
  await choose(listPage(books(150)).replace('<a href="/book/1140">', "<a>"));
  await page.getByRole("link", { name: "grid", exact: true }).click();
  await button("Next hole").click();
  expect(await page.locator(".hole.marked").getAttribute("title")).toBe("Record 141 has no url");
});
