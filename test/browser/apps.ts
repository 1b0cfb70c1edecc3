// Small client-rendered sites, for the tests of rendering and for its benchmark.
import { buildSync } from "esbuild";
import { type Handler, type Reply, startOrigin } from "../support/origin.ts";

const WOODS = "Alder Birch Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan".split(" ");
const THINGS = "stool bench shelf table chest ladder tray".split(" ");
const PER_PAGE = 12;

export const products = (count: number) =>
  Array.from({ length: count }, (_, at) => ({
    id: at + 1,
    name: `${WOODS[at % WOODS.length]} ${THINGS[at % THINGS.length]} no. ${at + 1}`,
    price: `€${20 + ((at * 7) % 60)}.50`,
  }));

export const json = (value: unknown): Reply => ({
  headers: { "content-type": "application/json" },
  body: JSON.stringify(value),
});

/** A page with nothing in it but a script. */
export const shell = (script: string): Reply => ({
  body: `<!doctype html><title>Joinery</title><div id="app"></div><script type="module">${script}</script>`,
});

/** For scripts: the markup of one product. */
export const CARD = `const card = ({ id, name, price }) =>
  '<a href="/products/' + id + '">' + name + '</a> <span class="price">' + price + "</span>";`;

const APP = `
  import { render } from "preact";
  import { useEffect, useRef, useState } from "preact/hooks";

  function Shop() {
    const [{ items, next }, setList] = useState({ items: [], next: "/api/products?page=1" });
    const end = useRef();
    useEffect(() => {
      if (!next) return;
      const observer = new IntersectionObserver(async ([{ isIntersecting }]) => {
        if (!isIntersecting) return;
        observer.disconnect();
        const answer = await (await fetch(next)).json();
        setList({ items: [...items, ...answer.items], next: answer.next });
      });
      observer.observe(end.current);
    }, [next]);
    return <main><h1>Joinery</h1><ul>
      {items.map(({ id, name, price, link, picture }) => <li key={id} class="product" style="height: 120px">
        <img src={picture} height="60" onError={({ target }) => { target.src = "/none.png"; }} />
        <h2><a href={link}>{name}</a></h2><span class="price">{price}</span></li>)}
      {next && <li ref={end}>Loading…</li>}
    </ul></main>;
  }
  render(<Shop />, document.getElementById("app"));`;

const PICTURE = {
  headers: { "content-type": "image/svg+xml" },
  body: '<svg xmlns="http://www.w3.org/2000/svg" width="60" height="60"/>',
};

let bundle: string | undefined;

/** A Preact app with an endless list, which it gets page by page from a JSON API. `first` may answer in its place. */
export function startEndlessShop(count: number, first: Handler = () => undefined) {
  bundle ??= buildSync({
    stdin: { contents: APP, loader: "jsx", resolveDir: import.meta.dirname },
    ...{ bundle: true, write: false, jsx: "automatic", jsxImportSource: "preact" },
  }).outputFiles[0]?.text;
  return startOrigin(async (request, response) => {
    const own = await first(request, response);
    if (own) return own;
    const { pathname, searchParams } = new URL(request.url ?? "", "http://shop.test");
    if (pathname === "/app.js") return { headers: { "content-type": "text/javascript" }, body: bundle };
    if (pathname.startsWith("/pictures/")) return PICTURE;
    if (pathname !== "/api/products") return shell('import "/app.js";');
    const page = Number(searchParams.get("page"));
    const items = products(Math.min(count, page * PER_PAGE))
      .slice((page - 1) * PER_PAGE)
      .map((it) => ({ ...it, link: `/products/${it.id}`, picture: `/pictures/${it.id}.jpg` }));
    return json({ items, next: page * PER_PAGE < count ? `/api/products?page=${page + 1}` : null });
  });
}
