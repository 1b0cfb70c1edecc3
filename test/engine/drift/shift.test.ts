import { expect, it } from "vitest";
import { repair, verify } from "../../../lib/engine/drift/index.ts";
import { learn } from "../../../lib/engine/records/index.ts";
import { site } from "./pages.ts";

const HEADERS = ["Date", "Time", "Inflow", "Outflow", "Spill", "Remarks"];

function readings(day, change = (cells) => cells, headers = HEADERS) {
  const rows = Array.from({ length: 16 }, (_, n) => {
    const [inflow, outflow, spill] = [17, 29, 41].map((step) => 400 + ((step * (n + day)) % 300));
    const remark = ["Gates open", "Gates shut", "Under repair"][n % 3];
    const cells = change([`2025-03-${day}`, `${String(n).padStart(2, "0")}:30:00`, inflow, outflow, spill, remark]);
    return `<tr>${cells.map((cell) => `<td>${cell}</td>`).join("")}</tr>`;
  });
  const head = headers.map((header) => `<th>${header}</th>`).join("");
  return site(`<table><thead><tr>${head}</tr></thead><tbody>${rows.join("")}</tbody></table>`);
}

const wrapper = learn(readings(11));

it.each([
  ["gain a cell", (cells) => cells.toSpliced(2, 0, "Gauge B"), /rows have gained a cell/],
  ["lose a cell", (cells) => cells.toSpliced(2, 1), /rows have lost a cell/],
  [
    "trade two cells",
    ([date, time, inflow, ...rest]) => [date, inflow, time, ...rest],
    /stands under "\w+", and belongs/,
  ],
])("holds a table whose rows %s while its headers stay, and is not sure of a repair", (_, change, reason) => {
  const page = readings(12, change);
  const { status, reasons } = verify(wrapper, page);
  expect([status, reasons.join()]).toEqual(["drifted", expect.stringMatching(reason)]);
  expect(repair(wrapper, page).confident).toBe(false);
});

it("lets a table pass whose headers move with its cells, or whose rows gain a button at their end", () => {
  const swap = ([date, time, inflow, ...rest]) => [date, inflow, time, ...rest];
  expect(verify(wrapper, readings(12, swap, swap(HEADERS))).status).toBe("cosmetic");
  const withButton = readings(12, (cells) => [...cells, "<button>Print</button>"]);
  expect(verify(wrapper, withButton).status).toMatch(/unchanged|cosmetic/);
});
