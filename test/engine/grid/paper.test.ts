import { describe, expect, it } from "vitest";
import { parsePage } from "../../../lib/engine/dom/page.ts";
import { buildGrid, extractByGrid, type GridRow } from "../../../lib/engine/grid/index.ts";
import { rankPage } from "../../../lib/engine/records/detect/rank.ts";
import { Survey } from "../../../lib/engine/records/detect/survey.ts";
import { explainGrid, extract, learn } from "../../../lib/engine/records/index.ts";

const range = (count: number): number[] => [...Array(count).keys()];
const every = (step: number, from: number, count: number): string =>
  range(count)
    .map((n) => from + step * n)
    .join();
const printed = (rows: GridRow[]): string[] => rows.map(({ name, items }) => `${name}: ${items.join()}`);

const PLACES = ["Ashby", "Brill", "Corfe", "Dent", "Elgin", "Fowey", "Goole", "Hythe", "Ilkley", "Jarrow"];

/** Ten records of seven texts, the fourth and seventh after a bare `<br>`, and fifteen texts of footer. */
const photographs = `<title>Locomotive photographs</title><h1>Press a picture to see it whole</h1><h2>Results 1 to 10</h2>
<table>${PLACES.map(
  (place, n) => `<tr><td><a href="/show/${n}"><img src="/small/${n}.jpg"></a></td>
    <td><small><a href="/amend/${n}">(amend ${place})</a> seen ${17 * n + 3} times</small>
    <p>${place} sidings<br>${n + 1} May 1974</p>
    <div><a href="/people/${n}">Photographer ${place.toUpperCase()}</a></div>
    <address>Tank engine of the ${place} line<br>Number ${4400 + n}, waiting for its driver at ${place}.</address></td></tr>`,
).join("")}</table>
<h3>Pictures missing?</h3><h4>Go to</h4><b>Search</b><i>Upload</i><h4>Pages</h4>
<b>1</b><b>2</b><b>3</b><b>4</b><b>5</b><h5>Post</h5><h4>Phone</h4><b>Fax</b><i>Mail</i><h6>End</h6>`;

describe("the paper's query results page", () => {
  const page = { html: photographs, url: "https://trains.example/search" };
  const head = ["T0: 0", "T1: 1", "T2: 2", "T3: 3", `T4: ${every(7, 4, 10)}`, `T5: ${every(7, 5, 10)}`];
  const middle = [`T7: ${every(7, 7, 10)}`, `T8: ${every(7, 8, 10)}`];
  const tail = [`T10: ${every(7, 10, 9)}`, "T73: 73", "T74: 74", "T75: 75,78,85", "T76: 76,86", "T77: 77"];
  tail.push("T79: 79,80,81,82", "T83: 83", "T84: 84", "T87: 87");

  it("gives figure 2", () => {
    const both = range(10).flatMap((n) => [6 + 7 * n, 9 + 7 * n]);
    const { pairs, rows } = buildGrid(page);
    expect(pairs).toHaveLength(88);
    expect(printed(rows)).toEqual([...head, `T6: ${both.join()}`, ...middle, ...tail]);
  });

  it("gives figure 3, where T6 has a row for each of its two fields", () => {
    const expected = [...head, `T6: ${every(7, 6, 10)}`, ...middle, `T6: ${every(7, 9, 10)}`, ...tail];
    expect(printed(explainGrid(page).rearranged)).toEqual(expected);
  });

  it("gives Table 1", () => {
    const { block, trail } = explainGrid(page);
    const tagSets = [["T3", "T10"], ["T4"], ["T5"], ["T6"], ["T7"], ["T8"], ["T6"]];
    expect(block?.fields.map((field) => field.tagSets)).toEqual(tagSets);
    expect(block?.records.map(({ first }) => first).join()).toBe(every(7, 3, 10));
    expect(trail.slice(4, 11)).toEqual(["T4", "T5", "T6", "T7", "T8", "T6", "T10"]);
  });

  it("adds the links and the picture as further fields", () => {
    const addresses = Object.values(extract(learn(page), page).records[1] ?? {}).filter((cell) =>
      /^https/.test(`${cell}`),
    );
    const paths = ["show/1", "small/1.jpg", "amend/1", "people/1"];
    expect(addresses).toEqual(paths.map((path) => `https://trains.example/${path}`));
  });
});

const groups = { Oils: 4, Sketches: 5, Etchings: 3, Albums: 1 };
const works = (group: string, count: number): string =>
  range(count)
    .map((n) => `<li><a href="/${group}/${n}">${group} of ${PLACES[n]}</a> painted in ${1800 + 7 * n + count}</li>`)
    .join("");
const menu = (count: number): string => "<b>Visit</b><h5>Shop</h5>".repeat(count);
const gallery = `<title>Gallery</title><h1>Search</h1><h2>Artist</h2><h4>Born</h4><h5>Died</h5><h5>Works</h5>
    <div>${Object.entries(groups)
      .map(([group, count]) => `<h3>${group}</h3><ul>${works(group, count)}</ul>`)
      .join("")}</div>
    <footer><h5>More</h5>${menu(5)}<h5>Elsewhere</h5>${menu(8)}<p>Post</p><i>End</i></footer>`;

describe("the paper's nested iteration", () => {
  const html = gallery;

  it("gives the grid of section 4", () => {
    expect(printed(buildGrid({ html }).rows)).toEqual([
      ...range(5).map((n) => `T${n}: ${n}`),
      "T5: 5,47",
      "T6: 6",
      "T7: 7,16,27,34",
      "T8: 8,10,12,14,17,19,21,23,25,28,30,32,35",
      "T9: 9,11,13,18,20,22,24,29,31",
      "T15: 15,26,33",
      "T36: 36",
      `T37: ${every(2, 37, 5)},${every(2, 48, 8)}`,
      `T38: ${every(2, 38, 5)},${every(2, 49, 8)}`,
      "T64: 64",
      "T65: 65",
    ]);
  });

  it("reads it as records under headings", () => {
    const { records } = extract(learn({ html }), { html }, { tree: true });
    expect(records.map(({ group, records: inner }) => [group, inner?.length])).toEqual(Object.entries(groups));
  });
});

describe("a tagSet", () => {
  it("counts tags by name, without attributes or order", () => {
    const html = `<p>Call</p><table width=9><tr><td align=top><img src=a.gif></td><td>Meeting</td></tr></table>`;
    const tagSet = { "/p": 1, table: 1, tbody: 1, tr: 1, td: 2, img: 1, "/td": 1 };
    expect(buildGrid({ html }).pairs[1]).toEqual({ tagSet, text: "Meeting" });
  });

  it("takes scripts for tags and comments for nothing", () => {
    const { pairs } = buildGrid({ html: "<p>one<!-- -->two<script>let x</script>three" });
    expect(pairs.map(({ text }) => text)).toEqual(["one two", "three"]);
    expect(pairs[1]?.tagSet).toEqual({ script: 1, "/script": 1 });
  });
});

describe("the grid alone", () => {
  it("reads the query results, with the links and the picture as further fields", () => {
    const [table] = extractByGrid({ html: photographs, url: "https://trains.example/search" });
    expect(table).toEqual(
      PLACES.map((place, n) => [
        ...[`show/${n}`, `small/${n}.jpg`, `amend/${n}`].map((path) => `https://trains.example/${path}`),
        `(amend ${place})`,
        `seen ${17 * n + 3} times`,
        `${place} sidings`,
        `${n + 1} May 1974`,
        `https://trains.example/people/${n}`,
        `Photographer ${place.toUpperCase()}`,
        `Tank engine of the ${place} line`,
        `Number ${4400 + n}, waiting for its driver at ${place}.`,
      ]),
    );
  });

  it("reads the nested iteration, down to a group of one", () => {
    const expected = Object.entries(groups).flatMap(([group, count]) =>
      range(count).map((n) => [
        group,
        `/${group}/${n}`,
        `${group} of ${PLACES[n]}`,
        `painted in ${1800 + 7 * n + count}`,
      ]),
    );
    expect(extractByGrid({ html: gallery })).toContainEqual(expected);
  });

  it.each([0, 4, 9])("leaves a hole where record %i lacks a field in its middle or at its end", (short) => {
    for (const missing of [1, 3]) {
      const rows = PLACES.map((place, n) =>
        [place, `line ${n}`, `${n + 3} trains`, `since ${1850 + n}`].map((text, at) =>
          n === short && at === missing ? null : text,
        ),
      );
      const tagged = (text, at) =>
        text ? `<${["b", "i", "tt", "small"][at]}>${text}</${["b", "i", "tt", "small"][at]}>` : "";
      const html = `<h1>Stations</h1><ul>${rows.map((row) => `<li>${row.map(tagged).join("")}</li>`).join("")}</ul><p>End</p>`;
      expect(extractByGrid({ html })).toEqual([rows]);
    }
  });

  it("finds no block where nothing repeats", () => {
    expect(extractByGrid({ html: "<h1>One</h1><p>Two</p><address>Three</address>" })).toEqual([]);
  });

  it.each([
    ["the query results", photographs, 10],
    ["the nested iteration", gallery, 13],
  ])("gives learning the records of %s with the tree's finder off", (_, html, count) => {
    const [top] = rankPage(new Survey(parsePage({ html }), { tree: false, grid: true }));
    expect(top.spans).toHaveLength(count);
  });
});

describe("the grid beside the tree", () => {
  it("finds the records of flat markup, in which the tree sees only like paragraphs", () => {
    const hotels = PLACES.map(
      (place, n) => `<p><b>${place} Hotel</b></p><p>${n + 2} Mill Road</p><p><i>£${40 + n}</i></p>`,
    );
    const page = parsePage({ html: `<h1>Hotels</h1>${hotels.join("")}` });
    const { blocks } = new Survey(page, { tree: true, grid: false });
    expect(blocks.flatMap(({ spans }) => spans.filter(({ length }) => length > 1))).toEqual([]);
    expect(extract(learn(page), page).records.map(Object.values)).toEqual(
      PLACES.map((place, n) => [`${place} Hotel`, `${n + 2} Mill Road`, `£${40 + n}`]),
    );
  });
});
