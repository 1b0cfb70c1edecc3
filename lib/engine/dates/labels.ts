import { attribute } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import type { Label } from "./sighting.ts";

/** Words that introduce a date in running text. */
const WORDS: Readonly<Record<Label, string>> = {
  modified: `updat|modifi|edited|revis|reviewed|aktualis|geändert|bearbeitet|änderung|\\bstand\\b|mise? à jour|\\bmàj|
    actualiz|atualiz|aggiorn|bijgewerkt|gewijzigd|aktualiz|uppdater|güncel|обновл|оновл|изменен|更新|修改|수정`,
  published: `publi|posted|written|created|\\basked|submitted|started|released|\\bfiled|\\bdate ?:|datum|veröffentlich|
    erstellt|geschrieben|verfasst|erschienen|gepostet|posté|écrit|mis en ligne|postado|escrito|pubblicat|geplaatst|
    opublik|dodano|yayın|опублик|发布|發布|發佈|发表|發表|公開|投稿|掲載|配信|입력|등록|작성`,
  other: `joined|member since|regist|dabei seit|mitglied seit|inscri|last (?:post|reply|seen|visit|activ)|\\bborn|geboren|
    expir|deadline|until|\\bbis\\b|retrieved|accessed|abgerufen|answered|replied|commented|(?:event|end|due|closing) date|
    current time|termin\\b|valid|gültig|it is currently`,
};

/** Parts of a class, a meta tag's name or a script's key. */
const NAMES: Readonly<Record<Label, RegExp>> = {
  other:
    /expir|valid|(?:start|end|event|birth|join|current|today|server|build|crawl)[-_.]?(?:date|time)|today|comment|regist/i,
  modified: /modif|updat|revis|edited|lastmod|changed/i,
  published:
    /publi(?:sh|cat|c_?date)|pub[-_.]?(?:date|time)|creat(?:ed|ion|e[-_]?(?:date|time))|issued|posted|(?:entry|post|article|release|display)[-_.]?date/i,
};

const MARKED = /date(?!d|s?pick)|time(?!line|r)|publish|posted|byline|meta|datum|fecha|author|info/i;
const LABEL_REACH = 36;

let words: RegExp | undefined;

/** What the last telling word before a date makes of it. */
export function labelBefore(text: string): Label | undefined {
  words ??= new RegExp(
    Object.entries(WORDS)
      .map(([label, list]) => `(?<${label}>${list.replace(/\n */g, "")})`)
      .join("|"),
    "gi",
  );
  const groups = [...text.slice(-LABEL_REACH).matchAll(words)].at(-1)?.groups;
  return groups && (["modified", "published", "other"] as const).find((label) => groups[label]);
}

/** German and Dutch put the verb last: "am 4. März 2026 veröffentlicht". */
export function labelAfter(text: string): Label | undefined {
  const verb =
    /^ (?:veröffentlicht|geschrieben|erstellt|geändert|aktualisiert|gepubliceerd|bijgewerkt)(?! ?:| am)/.exec(text);
  return verb ? labelBefore(verb[0]) : undefined;
}

export function labelOfName(name: string): Label | undefined {
  if (NAMES.other.test(name)) return "other";
  const modified = NAMES.modified.test(name);
  // Themes write "published updated" on the one date of a post that was never changed.
  if (NAMES.published.test(name) && (!modified || /\s/.test(name))) return "published";
  return modified ? "modified" : undefined;
}

/** An element's class, id and like, as one string. */
export function namesOf(element: Element): string {
  return `${attribute(element, "class") ?? ""} ${attribute(element, "id") ?? ""}`.trim();
}

export function speaksOfDate(names: string): boolean {
  return MARKED.test(names);
}
