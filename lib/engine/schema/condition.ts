// The language of `where`. A condition is parsed and then interpreted, so it never becomes code.
import jsep from "jsep";
import { isObject } from "../json.ts";
import { readNumber } from "../values/index.ts";
import { quote } from "./faults.ts";
import { compilePattern } from "./pattern.ts";

export interface Condition {
  /** The columns that it reads. */
  names: string[];
  /** Takes a row of typed values or of text. */
  test(row: Readonly<Record<string, unknown>>): boolean;
}

type Scalar = string | number | null;
type Row = Parameters<Condition["test"]>[0];
type Test = (row: Row) => boolean;
/** A list gives its items, and anything else one value. */
type Operand = (row: Row) => Scalar[];
type Node = jsep.CoreExpression;

/** Each takes the sign of the difference, which is NaN where two values cannot be compared. */
const COMPARISONS: ReadonlyMap<string, (order: number) => boolean> = new Map([
  ["==", (order: number) => order === 0],
  ["in", (order) => order === 0],
  ["<", (order) => order < 0],
  ["<=", (order) => order <= 0],
  [">", (order) => order > 0],
  [">=", (order) => order >= 0],
]);
const OPPOSITES: Readonly<Record<string, string>> = { "!=": "==", "not in": "in" };
const ARITHMETIC: ReadonlyMap<string, (a: number, b: number) => number> = new Map([
  ["+", (a: number, b: number) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
  ["/", (a, b) => a / b],
]);
const DAY = /^\d{4}-\d\d-\d\d/;
/** A string, `column("a name")` or a word. */
const TOKEN =
  /column\(\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')\s*\)|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w$\P{ASCII}]+\(?/gu;

jsep.addBinaryOp("or", 1);
jsep.addBinaryOp("and", 2);
for (const operator of ["~=", "in", "not in"]) jsep.addBinaryOp(operator, 6);
jsep.addUnaryOp("not");

/** @throws SyntaxError */
export function compileCondition(source: string): Condition {
  const compiler = new Compiler();
  try {
    const test = compiler.test(jsep(source) as Node);
    return { names: [...compiler.names], test };
  } catch (cause) {
    const reason = /[^=!<>~]=[^=]/.test(source.replace(TOKEN, "_")) ? "write == to compare" : (cause as Error).message;
    throw new SyntaxError(`${quote(source)} is not a valid condition: ${reason}`, { cause });
  }
}

export function renameInCondition(source: string, renames: ReadonlyMap<string, string>): string {
  return source.replace(TOKEN, (token, quoted?: string) => {
    const name = renames.get(quoted === undefined ? token : quoted.slice(1, -1).replace(/\\(.)/g, "$1"));
    if (name === undefined) return token;
    const isWord = /^\p{L}[\p{L}\d_]*$/u.test(name) && !/^(?:and|or|not|in|null|true|false|this)$/.test(name);
    return isWord ? name : `column(${JSON.stringify(name)})`;
  });
}

class Compiler {
  readonly names = new Set<string>();

  test(node: Node): Test {
    if (isNegation(node)) return negate(this.test(node.argument as Node));
    if (node.type === "BinaryExpression") return this.#binary(node.operator, node.left as Node, node.right as Node);
    const [name, argument] = callOf(node) ?? [];
    if (argument && (name === "exists" || name === "empty")) {
      const operand = this.#operand(argument);
      return (row) => operand(row).some((value) => value !== null) === (name === "exists");
    }
    throw new SyntaxError("each part must be a comparison, exists(column) or empty(column)");
  }

  #binary(operator: string, left: Node, right: Node): Test {
    if (/^(?:and|or|&&|\|\|)$/.test(operator)) {
      const [a, b] = [this.test(left), this.test(right)];
      return operator === "and" || operator === "&&" ? (row) => a(row) && b(row) : (row) => a(row) || b(row);
    }
    // The parser binds `not` to the nearest word, and people mean the whole comparison.
    if (isNegation(left)) return negate(this.#binary(operator, left.argument as Node, right));
    const opposite = OPPOSITES[operator];
    if (opposite) return negate(this.#binary(opposite, left, right));
    const a = this.#operand(left);
    if (operator === "~=") {
      if (right.type !== "Literal" || typeof right.value !== "string")
        throw new SyntaxError("~= needs a quoted pattern");
      const pattern = compilePattern(right.raw.slice(1, -1));
      return (row) => a(row).some((value) => value !== null && pattern.test(String(value)));
    }
    const holds = COMPARISONS.get(operator);
    if (!holds) throw new SyntaxError(`${operator} is not a comparison`);
    const b = this.#operand(right);
    return (row) => a(row).some((x) => b(row).some((y) => holds(compare(x, y))));
  }

  #operand(node: Node): Operand {
    const [called, argument] = callOf(node) ?? [];
    if (called === "column" && argument?.type === "Literal") return this.#column(String(argument.value));
    if (node.type === "Identifier") return this.#column(node.name);
    // A name with a dot, such as `before.price`.
    if (node.type === "MemberExpression" && !node.computed && node.object.type === "Identifier")
      return this.#column(`${node.object.name}.${node.property.name}`);
    if (node.type === "Literal" && typeof node.value !== "boolean") return () => [node.value as Scalar];
    if (node.type === "SequenceExpression" || node.type === "ArrayExpression") {
      const members = node.type === "ArrayExpression" ? node.elements : node.expressions;
      const operands = members.flatMap((member) => (member ? this.#operand(member as Node) : []));
      return (row) => operands.flatMap((operand) => operand(row));
    }
    const calculate = ARITHMETIC.get(String(node.operator));
    if (!calculate) throw new SyntaxError("only columns, numbers, quoted texts and + - * / can be compared");
    const a = node.left ? this.#operand(node.left as Node) : () => [0];
    const b = this.#operand((node.right ?? node.argument) as Node);
    return (row) => [calculate(numberOf(a(row)[0]), numberOf(b(row)[0]))];
  }

  #column(name: string): Operand {
    this.names.add(name);
    return (row) => {
      const items = Object.hasOwn(row, name) ? [row[name] ?? null].flat() : [];
      return items.length > 0 ? items.map((item) => (isObject(item) ? item.amount : item) as Scalar) : [null];
    };
  }
}

function isNegation(node: Node): node is jsep.UnaryExpression & { operator: "not" | "!" } {
  return node.type === "UnaryExpression" && (node.operator === "not" || node.operator === "!");
}

function callOf(node: Node): [name: unknown, argument: Node] | undefined {
  if (node.type !== "CallExpression" || node.arguments.length !== 1) return undefined;
  return [node.callee.name, node.arguments[0] as Node];
}

function negate(test: Test): Test {
  return (row) => !test(row);
}

function compare(a: Scalar, b: Scalar): number {
  if (a === null || b === null) return a === b ? 0 : Number.NaN;
  if (typeof a === "number" || typeof b === "number") return numberOf(a) - numberOf(b);
  if (a === b) return 0;
  if (!DAY.test(a) || !DAY.test(b)) return Number.NaN;
  // A day equals every time on it.
  const length = Math.min(a.length, b.length);
  return Number(a.slice(0, length) > b.slice(0, length)) - Number(a.slice(0, length) < b.slice(0, length));
}

function numberOf(value: Scalar | undefined): number {
  return (typeof value === "string" ? readNumber(value) : value) ?? Number.NaN;
}
