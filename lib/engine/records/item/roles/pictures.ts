import { linkOf } from "../../../dom/content.ts";
import { resolveLink } from "../../../dom/page.ts";
import { attribute, closest, contains } from "../../../dom/query.ts";
import type { Element } from "../../../dom/tree.ts";
import { ramp } from "../../../match/values.ts";
import { essence, nearness, type Option, statedAs, toFeatures, wordsAround } from "../context.ts";
import type { Fact, Sheet } from "../types.ts";

const DECLARED =
  /^(?:(?:ld|item|state)\.(?:images?|featured_image)(?:\.(?:url|contentUrl|src))?|meta\.(?:og|twitter):image)$/;
const ORNAMENT =
  /\.(?:svg|gif)\b|icon|logo|avatar|flag|badge|sprite|placeholder|spinner|banner|pixel|rating|\bstars?\b/i;
const PICTURE_FILE = /\.(?:jpe?g|png|webp|avif)(?:$|\?)/i;
const LARGER = /^data-(?:zoom(?:-image|-src)?|large(?:[-_]image)?|full(?:-src)?|old-hires)$/;
const GALLERY = /gallery|slider|slides?\b|carousel|swiper|thumb|media|photos|images|pictures/;
const GALLERY_LEVELS = 7;

export function imageOptions(sheet: Sheet): Option[] {
  const { page, heading } = sheet;
  const stated = statedAs(sheet, DECLARED).map((fact) => ({ ...fact, value: resolveLink(page, fact.value) }));
  const stems = stated.map(({ value }) => stemOf(value));
  const name = essence(heading?.value ?? "").slice(0, 24);
  const pictures = sheet.shown.filter(({ kind, value }) => kind === "image" && !/\{\w*\}|%7B/.test(value));
  const first = pictures.find((fact) => !isOrnament(fact) && (nearness(fact, sheet).apart ?? 0) < 1);
  const rivals = pictures.filter((fact) => !isOrnament(fact) && !leadsAway(fact)).length;
  const weigh = (fact: Fact): Option => {
    const element = fact.element as Element;
    const around = wordsAround(element, 4);
    const features = toFeatures({
      bias: 1,
      ...nearness(fact, sheet),
      declared: stems.includes(stemOf(fact.value)),
      named: name !== "" && essence(attribute(element, "alt") ?? "").includes(name),
      "called main": /\b(?:main|primary|featured|hero|cover|poster|zoom|landing|large|full)\b/.test(around),
      "called picture": /product|gallery|photo|image/.test(around),
      thumbnail: /thumb/.test(around),
      ornament: isOrnament(fact),
      large: ramp(sizeOf(element), 100, 400),
      first: fact === first,
      "leads away": leadsAway(fact),
      alone: 1 / Math.max(1, rivals),
      background: element.tag !== "img",
    });
    return { fact, features };
  };
  return [
    ...pictures.map(weigh),
    ...stated.map((fact) => ({
      fact,
      features: toFeatures({ bias: 1, stated: 1, ornament: ORNAMENT.test(fact.value) }),
    })),
  ];
}

/** All the item's pictures, each once and in the largest size that the page links to. */
export function galleryOf(sheet: Sheet, main: Fact): string[] {
  const { page, heading } = sheet;
  let box = main.from < 0 ? undefined : main.element;
  for (let step = box?.parent, n = 0; step && n < GALLERY_LEVELS; step = step.parent, n++) {
    if (heading?.element && contains(step, heading.element)) break;
    if (n < 2 || GALLERY.test(wordsAround(step, 1))) box = step;
  }
  const shown = sheet.shown
    .filter((fact) => fact.kind === "image" && box && contains(box, fact.element as Element))
    .flatMap((fact) => largerOf(fact.element as Element) ?? (isOrnament(fact) && fact !== main ? [] : fact.value));
  const stated = statedAs(sheet, DECLARED).map(({ value, all = [value] }) => all);
  const lists = [shown, ...stated, [main.value]].map((list) => {
    const addresses = list.map((address) => resolveLink(page, address));
    return addresses.filter((address, n) => addresses.findIndex((other) => stemOf(other) === stemOf(address)) === n);
  });
  return lists.reduce((longest, list) => (list.length > longest.length ? list : longest));
}

function largerOf(image: Element): string | undefined {
  const link = closest(image, (step) => image.depth - step.depth < 3 && PICTURE_FILE.test(linkOf(step) ?? ""));
  return (
    (link && linkOf(link)) ??
    image.attributes.find(({ name, value }) => LARGER.test(name) && PICTURE_FILE.test(value))?.value
  );
}

function leadsAway({ element }: Fact): boolean {
  const link = closest(element ?? null, (step) => linkOf(step) !== undefined);
  const address = (link && linkOf(link)) ?? "#";
  return !PICTURE_FILE.test(address) && !address.startsWith("#");
}

function isOrnament({ value, element }: Fact): boolean {
  const size = element ? sizeOf(element) : 0;
  return ORNAMENT.test(`${value.slice(-60)} ${wordsAround(element, 1)}`) || (size > 0 && size < 40);
}

function sizeOf(image: Element): number {
  return Math.max(...["width", "height"].map((side) => Number(attribute(image, side)?.replace("px", "")) || 0));
}

/** A picture's file name, without the size that it is served in. */
function stemOf(address: string): string {
  const [path = "", query = ""] = address.split("?");
  if (!PICTURE_FILE.test(path)) return path.replace(/^https?:/, "") + query;
  const [folder = "", file = ""] = path.split("/").slice(-2);
  const stem = file.replace(/\..*|[-_](?:\d+x\d*|x\d+|grande|large|medium|small|thumb|master)(?:@\dx)?(?=[._])/g, "");
  return stem.length < 6 ? `${folder}/${stem}` : stem;
}
