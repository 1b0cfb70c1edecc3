import type { AnyNode, Expression } from "acorn";
import { loadAcorn } from "../../dom/lazy.cjs";
import type { Json } from "../../json.ts";

const MAX_DEPTH = 100;
/** A 64-bit id would lose its last digits as a number. */
const LONG_INTEGER = /^\d{16,}$/;

/** The steps that acorn's plugins use. Its own `parseExpressionAt` would read on past a comma, to the script's end. */
interface StepwiseParser {
  pos: number;
  nextToken(): void;
  parseExprSubscripts(): Expression;
}

/**
 * Reads the data literal at a position in a script without running anything. `value` is undefined where code is met,
 * and `end` is where reading stopped.
 */
export function readLiteral(script: string, start: number): { value: Json | undefined; end: number } {
  const jsonEnd = endOfJson(script, start);
  const value = jsonEnd === undefined ? undefined : strictJson(script.slice(start, jsonEnd));
  return jsonEnd === undefined || value === undefined ? readScript(script, start) : { value, end: jsonEnd };
}

/** Most literals are plain JSON, which `JSON.parse` reads much faster than acorn. This gives up at the first sign of code. */
function endOfJson(script: string, start: number): number | undefined {
  let depth = 0;
  for (let at = start; at < script.length; at++) {
    const character = script[at];
    if (character === "{" || character === "[") depth++;
    else if (depth === 0 || character === "=" || character === "(" || character === "'") return undefined;
    else if (character === '"')
      for (at++; at < script.length && script[at] !== '"'; at++) at += Number(script[at] === "\\");
    else if ((character === "}" || character === "]") && --depth === 0)
      return /^\s*[.[(]/.test(script.slice(at + 1, at + 20)) ? undefined : at + 1;
    if (depth > MAX_DEPTH) return undefined;
  }
  return undefined;
}

function strictJson(text: string): Json | undefined {
  try {
    return /[:[,]\s*-?\d{16}/.test(text) ? undefined : (JSON.parse(text) as Json);
  } catch {
    return undefined;
  }
}

function readScript(script: string, start: number): { value: Json | undefined; end: number } {
  const parser: StepwiseParser = Reflect.construct(loadAcorn().Parser, [
    { ecmaVersion: "latest" },
    script.slice(start),
  ]);
  try {
    parser.nextToken();
    const literal = parser.parseExprSubscripts();
    return { value: dataOf(literal, 0), end: start + literal.end };
  } catch {
    return { value: undefined, end: start + parser.pos };
  }
}

/** Reads a whole text as data. Hand-written JSON often holds raw line breaks and trailing commas. */
export function readJson(text: string): Json | undefined {
  const value = strictJson(text);
  if (value !== undefined) return value;
  return readScript(text, 0).value ?? readScript(text.replace(/[\r\n]/g, " "), 0).value;
}

function dataOf(node: AnyNode | null | undefined, depth: number): Json | undefined {
  if (!node || depth > MAX_DEPTH) return undefined;
  const inner = (child: AnyNode | null | undefined): Json | undefined => dataOf(child, depth + 1);
  switch (node.type) {
    case "Literal":
      if (node.regex || node.bigint) return undefined;
      return LONG_INTEGER.test(node.raw ?? "") ? node.raw : (node.value as Json);
    case "Identifier":
      return node.name === "undefined" || node.name === "NaN" ? null : undefined;
    case "UnaryExpression": {
      const operand = inner(node.argument);
      if (typeof operand === "string" && node.operator === "-" && LONG_INTEGER.test(operand)) return `-${operand}`;
      if (typeof operand !== "number") return undefined;
      return ({ "-": -operand, "!": !operand, void: null } as Record<string, Json>)[node.operator];
    }
    case "ArrayExpression": {
      const items = node.elements.map(inner);
      return items.includes(undefined) ? undefined : (items as Json[]);
    }
    case "ObjectExpression": {
      const entries = node.properties.map((property) =>
        property.type === "Property" && !property.computed
          ? [nameOf(property.key) ?? inner(property.key), inner(property.value)]
          : [],
      );
      return entries.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(entries);
    }
    case "NewExpression":
      return nameOf(node.callee) === "Date" ? inner(node.arguments[0]) : undefined;
    case "CallExpression": {
      const text = nameOf(node.callee) === "JSON.parse" && inner(node.arguments[0]);
      return typeof text === "string" ? readJson(text) : undefined;
    }
    default:
      return undefined;
  }
}

function nameOf(node: AnyNode): string | undefined {
  if (node.type === "MemberExpression") return `${nameOf(node.object)}.${nameOf(node.property)}`;
  return node.type === "Identifier" ? node.name : undefined;
}
