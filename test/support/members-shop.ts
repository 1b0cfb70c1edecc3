import { randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";
import { type Reply, startOrigin } from "./origin.ts";

export const PASSWORD = "s3 cr&t=ü";

const page = (body: string) => `<!doctype html><meta charset="utf-8"><title>Trade shop</title>${body}`;

function offers(euros: number, menu: string): string {
  const items = "Anvil Bellows Chisel Drill Easel File Gouge Hammer".split(" ").map((name, at) => {
    return `<li class="offer"><a href="/offers/${at}">${name} for the workshop</a> <span class="price">€${euros + at}.50</span></li>`;
  });
  return page(`<nav>${menu}</nav><h1>Offers</h1><ul class="offers">${items.join("")}</ul>`);
}

/** A shop whose list lies behind a form with a CSRF token. Members pay from €10.50, and guests from €90.50. */
export async function startMembersShop() {
  const tokens = new Map<string, string>();
  const shop = {
    sessions: new Set<string>(),
    /** The passwords that were posted with a good token. */
    tried: [] as string[],
    /** What the list gives to whoever is not signed in. */
    wall: "redirect" as "redirect" | "form" | "401" | "guest",
    /** What a wrong password gets. */
    refusal: "form" as "form" | "401" | "silent",
    action: "/session",
    /** Replaces the answer to the form. */
    onPost: undefined as Reply | undefined,
  };
  const form = (): Reply => {
    const [visitor, token] = [randomUUID(), randomUUID()];
    tokens.set(visitor, token);
    const body = page(`<form action="/search"><input name="q"></form>
      <form action="/join" method="post"><input name="user"><input name="email"><input type="password" name="password"></form>
      <form action="${shop.action}" method="post"><input type="hidden" name="csrf" value="${token}">
      <input name="user"><input type="password" name="password"><button name="do" value="in">Sign in</button></form>`);
    return { body, headers: { "set-cookie": `visitor=${visitor}; Path=/` } };
  };
  const origin = await startOrigin(async (request) => {
    const cookies = new URLSearchParams(request.headers.cookie?.replaceAll("; ", "&"));
    const { pathname } = new URL(request.url, origin.url);
    if (pathname === "/login") return form();
    if (pathname === "/") return { body: page("<p>Welcome to the shop.</p>") };
    if (pathname === "/session") {
      const posted = new URLSearchParams(await text(request));
      const isOurs = request.headers.origin === origin.url && posted.get("do") === "in";
      if (!isOurs || posted.get("csrf") !== tokens.get(cookies.get("visitor"))) return { status: 419 };
      shop.tried.push(posted.get("password"));
      if (shop.onPost) return shop.onPost;
      if (posted.get("user") !== "ada" || posted.get("password") !== PASSWORD) {
        return { form: form(), 401: { status: 401 }, silent: { status: 303, headers: { location: "/" } } }[
          shop.refusal
        ];
      }
      const id = randomUUID();
      shop.sessions.add(id);
      return { status: 303, headers: { location: "/", "set-cookie": `sid=${id}; Path=/; HttpOnly` } };
    }
    if (shop.sessions.has(cookies.get("sid")) && pathname !== "/staff") return { body: offers(10, "<b>Ada</b>") };
    if (shop.wall === "redirect") return { status: 302, headers: { location: `/login?next=${pathname}` } };
    if (shop.wall === "guest") return { body: offers(90, '<a href="/login">Sign in</a>') };
    return shop.wall === "form" ? form() : { status: 401 };
  });
  return Object.assign(shop, { origin, url: `${origin.url}/offers`, loginUrl: `${origin.url}/login` });
}
