// A user's column: what its name, aliases and example say of a field.
import type { Features } from "../model/linear.ts";
import { share } from "../model/statistics.ts";
import type { Column, ColumnRule } from "../schema/types.ts";
import { remembering } from "../text/remember.ts";
import { toName } from "../text/to-name.ts";
import type { ColumnType } from "../values/index.ts";
import { meaningFeatures } from "./features.ts";
import { MEANINGS, type Shape } from "./meanings.ts";
import type { Described, Description } from "./types.ts";
import { fold, meaningOfName } from "./words.ts";

/** What the matcher reads of a column. */
export type Wanted = Pick<Column, "name" | "meaning"> & Pick<ColumnRule, "type" | "aliases" | "example">;

const SHAPES: Partial<Record<ColumnType, Shape>> = {
  number: "count",
  money: "amount",
  date: "date",
  link: "link",
  image: "image",
};
const LINK_NAME = /[-_ ](?:url|link)$/i;

/** The well-known column that a user's is, if any. */
export function meaningOf({ meaning, name, aliases = [] }: Wanted): string | undefined {
  return meaning ?? [name, ...aliases].map(meaningOfName).find(Boolean);
}

/** The evidence that a field is a column that a user asks for, or nothing where it cannot be. */
export function wantedFeatures(wanted: Wanted, described: Described, description: Description): Features | undefined {
  const { field, fits, traits, mentions, values, cells, part } = described;
  const meaning = meaningOf(wanted);
  const shape = SHAPES[wanted.type ?? (!meaning && LINK_NAME.test(wanted.name) ? "link" : "text")];
  const isText = field.source === "text";
  if (shape && fits[shape] === undefined) return undefined;

  const features: Features = {};
  const note = (name: string, value: number | boolean): void => {
    if (value) features[name] = Number(value);
  };
  if (wanted.example) {
    const example = fold(wanted.example).trim();
    const isExample = (cell: string): boolean =>
      cell === example || (!isText && example.length > 3 && cell.endsWith(example));
    note(
      "example shown",
      cells.some((cell) => cell && isExample(fold(cell))),
    );
    note("example alike", /\d/.test(example) && share(values, (value) => outline(fold(value)) === outline(example)));
  }

  const names = [wanted.name, ...(wanted.aliases ?? [])];
  const overlap = (texts: readonly string[]): number =>
    Math.max(
      0,
      ...names.flatMap((name) => texts.map((text) => likeness(isText ? name : name.replace(LINK_NAME, ""), text))),
    );
  const tokens = [...mentions.class, ...mentions.box, ...mentions.hint, ...mentions.data];
  const isOwnName = names.some((name) => name !== meaning);
  note(
    "name given",
    isOwnName && !part && !MEANINGS.has(field.name) && names.some((name) => toName(name) === field.name),
  );
  if (isText && isOwnName) {
    note("name in label", overlap([...mentions.label, ...mentions.caption]));
    note("name in markup", overlap(tokens));
    note("name in values", overlap(values.filter((value) => value.length < 32 && /\d/.test(value))));
  } else if (isText) note("name in label", overlap(mentions.label) === 1);
  else if (shape === "link" && !meaning) {
    const endings = values.map((value) => /\.(\w{3,4})(?:\?|$)/.exec(value)?.[1] ?? "");
    note("name in link", overlap([...mentions.label, ...mentions.caption, ...mentions.folder, ...tokens, ...endings]));
  }

  const known = meaning && meaningFeatures(meaning, described, description);
  if (known) return { ...known, ...features, asked: 1 };
  if (Object.keys(features).length === 0) return undefined;
  const misfit = shape ? 1 - (fits[shape] ?? 0) : 0;
  return { ...features, unknown: 1, "unknown gaps": traits.gaps ?? 0, "unknown part": traits.part ?? 0, misfit };
}

/** 1 for the same words, less where the text has others too, and little where it lacks some of the name's. */
export function likeness(name: string, text: string): number {
  const [wanted, found] = [stemsOf(name), stemsOf(text)];
  if (wanted.length === 0 || found.length === 0) return 0;
  if (wanted.join("") === found.join("")) return 1;
  const held = share(wanted, (word) => found.includes(word));
  return held < 1 ? held / 3 : 0.6 + (0.4 * wanted.length) / Math.max(wanted.length, found.length);
}

const stemsOf = remembering((text): readonly string[] => {
  const words = fold(text).match(/[\p{L}\p{M}]+|\d+|#/gu) ?? [];
  return words.map((word) => (/^(?:no|nr|num|#)$/.test(word) ? "number" : word.replace(/(?<=...)s$/, "")));
});

function outline(text: string): string {
  return text.replace(/\d+(?:[.,]\d+)*/g, "9");
}
