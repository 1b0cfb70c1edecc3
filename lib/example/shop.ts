// A site to learn tpgrid on, for docs/tutorial.md and docs/recipes.md.
import { randomUUID } from "node:crypto";
import { type Context, Hono } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { appPage, boardPage, dollars, itemPage, listPage, loginPage } from "./pages.ts";
import { BOARDS, type Product, products } from "./stock.ts";

const PAGE_SIZE = 8;
const SALE = { items: 2, share: 0.8 };
const TRADE_SHARE = 0.7;

/** `report` hears of each webhook that the shop is sent. */
export function exampleShop(report: (body: string) => void): Hono {
  const stock = products();
  const [csrf, session] = [randomUUID(), randomUUID()];
  let isRedesigned = false;

  const paged = (c: Context): { items: Product[]; next?: string } => {
    const number = Number(c.req.query("page") ?? 1);
    const next = number * PAGE_SIZE < stock.length ? `${c.req.path}?page=${number + 1}` : undefined;
    return { items: stock.slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE), next };
  };

  return new Hono()
    .get("/", (c) => {
      const { items, next } = paged(c);
      return c.html(listPage("Homeware", items, next, isRedesigned));
    })
    .get("/item/:id", (c) => {
      const item = stock.find(({ id }) => String(id) === c.req.param("id"));
      return item ? c.html(itemPage(item)) : c.notFound();
    })
    .get("/app", (c) => c.html(appPage()))
    .get("/api/products", (c) => {
      const { items, next = null } = paged(c);
      return c.json({
        products: items.map(({ id, title, price }) => ({ title, url: `/item/${id}`, price: dollars(price) })),
        next,
      });
    })
    .get("/jobs/:board{north|south}", (c) =>
      c.html(boardPage(c.req.param("board"), BOARDS[c.req.param("board")] ?? [])),
    )
    .get("/trade", (c) => {
      if (getCookie(c, "shop") !== session) return c.redirect("/login");
      const { items, next } = paged(c);
      const cheaper = items.map((item) => ({ ...item, price: item.price * TRADE_SHARE }));
      return c.html(listPage("Trade prices", cheaper, next));
    })
    .get("/login", (c) => c.html(loginPage(csrf, "The user is ada, and the password is teapot.")))
    .post("/login", async (c) => {
      const form = await c.req.parseBody();
      if (form.csrf !== csrf || form.user !== "ada" || form.password !== "teapot") {
        return c.html(loginPage(csrf, "Wrong user or password."));
      }
      setCookie(c, "shop", session, { httpOnly: true });
      return c.redirect("/trade", 303);
    })
    .post("/sale", (c) => {
      for (const item of stock.slice(0, SALE.items)) item.price *= SALE.share;
      return c.text("Two prices have fallen.\n");
    })
    .post("/redesign", (c) => {
      isRedesigned = !isRedesigned;
      return c.text(`The shop is now ${isRedesigned ? "a table" : "a grid of cards"}.\n`);
    })
    .post("/webhook", async (c) => {
      report(await c.req.text());
      return c.body(null, 204);
    });
}
