// A shop's product pages, in two designs.

export interface Lamp {
  name: string;
  price: string;
  was?: string;
  sku: string;
  stock: string;
  maker: string;
  specs: Record<string, string>;
}

// biome-ignore format: a table
export const LAMPS: Lamp[] = [
  { name: "Heron Floor Lamp", price: "$129.00", sku: "004120", stock: "In stock", maker: "Ashgrove", specs: { Height: "160 cm", Material: "Oak", Weight: "4.2 kg" } },
  { name: "Pebble Night Light", price: "$24.50", sku: "004377", stock: "In stock", maker: "Tindall", specs: { Material: "Porcelain", Battery: "Two cells", Weight: "0.3 kg" } },
  { name: "Drafting Arm", price: "$68.00", sku: "005018", stock: "Out of stock", maker: "Norrby", specs: { Height: "55 cm", Material: "Steel", Weight: "1.9 kg" } },
  { name: "Lantern Pendant", price: "$45.00", was: "$59.00", sku: "006001", stock: "Only 2 left in stock", maker: "Okuda", specs: { Weight: "0.8 kg", Material: "Paper" } },
  { name: "Harbour Sconce", price: "$82.00", sku: "006550", stock: "In stock", maker: "Tindall", specs: { Height: "30 cm", Voltage: "230 V", Material: "Brass", Weight: "1.1 kg" } },
];

export const urlOf = ({ sku }: Lamp): string => `https://lamps.example/p/${sku}`;

export const storyOf = ({ name, specs }: Lamp): string[] => [
  `The ${name} throws a warm and even light, and suits a reading corner as well as a hall.`,
  `Its body is of ${specs.Material.toLowerCase()}, finished by hand, so that no two of them look quite the same.`,
];

export function framed(title: string, main: string): string {
  return `<!doctype html><html lang="en"><head><title>${title} | Lamp Loft</title></head><body>
    <nav><a href="/">Home</a> <a href="/lamps">Lamps</a> <a href="/sale">Sale</a> <a href="/cart">Cart: $0.00</a></nav>
    ${main}<footer><p>Phone: 555 0100</p></footer></body></html>`;
}

function extras(lamp: Lamp): string {
  const cards = LAMPS.filter((other) => other !== lamp).map(
    (other) =>
      `<li class="card"><a href="/p/${other.sku}"><img src="/i/${other.sku}.jpg">${other.name}</a> <span class="price">${other.price}</span></li>`,
  );
  return `<section><h2>You may also like</h2><ul>${cards.join("")}</ul></section>
    <section><h2>Customer reviews</h2><div><b>Buyer ${lamp.sku}</b><p>Glad of my ${lamp.maker} lamp every evening.</p></div></section>
    <form><input type="hidden" name="csrf" value="token-${lamp.sku}"></form>`;
}

function button({ stock }: Lamp): string {
  return `<button${stock === "Out of stock" ? " disabled" : ""}>Add to cart</button>`;
}

export function lampPage(lamp: Lamp): string {
  const { name, price, was, sku, stock, maker, specs } = lamp;
  const rows = Object.entries(specs).map(([label, value]) => `<tr><th>${label}</th><td>${value}</td></tr>`);
  const pictures = ["front", "side"].map((view) => `<img src="/i/${sku}-${view}.jpg" alt="${name}">`);
  return framed(
    name,
    `<main class="product"><div class="gallery">${pictures.join("")}</div>
    <h1>${name}</h1><p class="brand">${maker}</p>
    <p>${was ? `<del class="price">${was}</del> <ins class="offer">${price}</ins>` : `<span class="price">${price}</span>`}</p>
    <p class="stock">${stock}</p>${button(lamp)}<p>SKU: ${sku}</p>
    <div class="description"><p>${storyOf(lamp).join("</p><p>")}</p></div>
    <table>${rows.join("")}</table></main>${extras(lamp)}`,
  );
}

export function redesignedLampPage(lamp: Lamp): string {
  const { name, price, sku, stock, maker, specs } = lamp;
  const rows = Object.entries({ Manufacturer: maker, "Item number": sku, ...specs }).map(
    ([label, value]) => `<dt>${label}</dt><dd>${value}</dd>`,
  );
  return framed(
    name,
    `<article class="pdp"><h2 class="pdp-name">${name}</h2><figure class="pdp-photo"><img src="/i/${sku}-front.jpg" alt="${name}"></figure>
    <div class="pdp-buy"><b class="pdp-cost">${price}</b> <em class="pdp-availability">${stock}</em>${button(lamp)}</div>
    <dl>${rows.join("")}</dl><section class="pdp-summary">${storyOf(lamp).join(" ")}</section></article>${extras(lamp)}`,
  );
}

export const GONE_PAGE = framed("Lamps", "<main><h1>Oh dear</h1><p>This product is no longer available.</p></main>");
