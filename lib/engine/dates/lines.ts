import { BLOCK_TAGS, UNRENDERED_TAGS } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";

/** A run of text that a browser lays out without a break, with its white space collapsed. */
export interface Line {
  text: string;
  /** Characters of text on earlier lines. */
  offset: number;
  /** Where each text node starts in `text`, and the element around it. */
  starts: number[];
  owners: Element[];
}

export interface LineLayout {
  lines: Line[];
  /** By element index: the line that the element starts on, and where on it. */
  lineOf: Int32Array;
  columnOf: Int32Array;
}

const SKIPPED_TAGS: ReadonlySet<string> = new Set([...UNRENDERED_TAGS, "svg", "select", "textarea"]);

export function layOut(body: Element, elementCount: number): LineLayout {
  let line: Line = { text: "", offset: 0, starts: [], owners: [] };
  let last = " ";
  const layout = { lines: [line], lineOf: new Int32Array(elementCount), columnOf: new Int32Array(elementCount) };

  const breakLine = (): void => {
    if (line.text === "") return;
    line = { text: "", offset: line.offset + line.text.length, starts: [], owners: [] };
    last = " ";
    layout.lines.push(line);
  };
  const write = (source: string, owner: Element): void => {
    let text = source.trim() === "" ? " " : source.replace(/\s{2,}|[^\S ]/g, " ");
    if (last === " " && text[0] === " ") text = text.slice(1);
    if (text === "") return;
    // Styles often set neighbouring elements apart where the markup has no space.
    if (last !== " " && /\w\w/.test(last + text[0])) line.text += " ";
    line.starts.push(line.text.length);
    line.owners.push(owner);
    line.text += text;
    last = text.at(-1) ?? " ";
  };
  const visit = (element: Element): void => {
    const isBlock = BLOCK_TAGS.has(element.tag);
    if (isBlock) breakLine();
    layout.lineOf[element.index] = layout.lines.length - 1;
    layout.columnOf[element.index] = line.text.length;
    for (const child of element.children) {
      if (child.kind === "text") write(child.text, element);
      else if (child.kind === "element" && !SKIPPED_TAGS.has(child.tag)) visit(child);
    }
    if (isBlock) breakLine();
  };
  visit(body);
  return layout;
}

export function isLaidOut(element: Element): boolean {
  return !SKIPPED_TAGS.has(element.tag);
}
