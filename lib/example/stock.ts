// What the example shop sells, and who is hiring. All of it is made up.

export interface Product {
  id: number;
  title: string;
  brand: string;
  price: number;
  sku: string;
  isInStock: boolean;
  weight: string;
  description: string;
}

export interface Job {
  title: string;
  company: string;
  location: string;
  salary: string;
}

const KINDS = ["Kettle", "Desk Lamp", "Teapot", "Wool Blanket", "Wall Mirror", "Footstool"];
const COLOURS = ["Copper", "Slate", "Moss", "Ivory"];
const BRANDS = ["Alder & Sons", "Birchworks", "Cedar House", "Damson", "Elm Street Pottery"];

export function products(): Product[] {
  const titles = COLOURS.flatMap((colour) => KINDS.map((kind) => `${colour} ${kind}`));
  return titles.map((title, n) => ({
    id: n + 1,
    title,
    brand: BRANDS[n % BRANDS.length] as string,
    price: 24.5 + ((n * 37) % 90),
    sku: `HW-${1001 + n * 7}`,
    isInStock: n % 5 !== 2,
    weight: `${(0.6 + ((n * 7) % 30) / 10).toFixed(1)} kg`,
    description: `Our ${title.toLowerCase()} is made in small batches, and comes with ${2 + (n % 4)} years of free repairs.`,
  }));
}

const job = (title: string, company: string, location: string, salary: string): Job => ({
  title,
  company,
  location,
  salary,
});

const ON_BOTH_BOARDS = job("Senior Data Engineer", "Birchworks Ltd", "Remote", "£68,000");

export const BOARDS: Record<string, Job[]> = {
  north: [
    job("Warehouse Manager", "Alder & Sons Ltd", "Leeds", "£41,000"),
    ON_BOTH_BOARDS,
    job("Ceramics Designer", "Elm Street Pottery Ltd", "York", "£36,500"),
    job("Accounts Assistant", "Damson Group", "Newcastle", "£27,000"),
  ],
  south: [
    job("Store Manager", "Cedar House Ltd", "Brighton", "£38,000"),
    job("Delivery Driver", "Damson Group", "Bristol", "£29,500"),
    ON_BOTH_BOARDS,
    job("Product Photographer", "Alder & Sons Ltd", "London", "£44,000"),
  ],
};
