/** What each piece of evidence is expected to be worth, in log-odds. The corpus is small, so fitting starts from these and is pulled back to them. */
import type { Weights } from "../../../lib/engine/model/linear.ts";

// biome-ignore format: tables
export const PRIORS = {
  TITLE_WEIGHTS: {
    bias: -2, h1: 3, h2: 1.2, h3: 0.5, "first h1": 0.5, "part of heading": -0.8, lines: -1.5, "in title": 2, "covers title": 3, "in address": 0.7,
    "is name": 2, "is site": -5, "called title": 0.8, "in trail": -2, linked: -0.8, hidden: -2, late: -1.5, labelled: -0.5, stated: -0.5, "page title": -1.5,
  },
  PRICE_WEIGHTS: {
    bias: 0.5, far: -3, above: -1.2, apart: -1, declared: 3, undeclared: -1.5, scripted: 0.7, struck: -6, "called former": -2, "called price": 1.5,
    "called current": 0.8, "among prices": 0.5, "in product": 0.5, "labelled price": 1.2, "other sum": -2.5, "called other": -1.5, first: 1.5, repeated: 0.7,
    dearer: -1.5, trifling: -1.5, "by button": 0.8, wordy: -1, bare: -0.7, "in sentence": -1.5, linked: -1.2, hidden: -2.5, zero: -2,
    stated: 1.5, state: 0, "stated and shown": -1, "stated alone": 1.5, "stated but struck": -5, contradicted: -2.5,
  },
  OLD_PRICE_WEIGHTS: { bias: -1.5, former: 5.5, "other sum": -3, wordy: -0.3, hidden: -5, far: -4.5 },
  SKU_WEIGHTS: {
    bias: -1.5, "shown sku": 5, "shown number": 4, "shown id": 3, "shown maker's": 0.7, "shown barcode": 0.5, "declared sku": 4, "declared number": 2.5,
    "declared id": 2.5, "declared maker's": 0.7, "declared barcode": 0.3, "state sku": 2.5, "state number": 1.5, "state id": 1, "form sku": 2.5,
    "form number": 1.5, "form id": 1.5, "url sku": 3, "url number": 1.5, "url id": 1.5, "url last": 1, "in address": 1.5, frequent: 1, short: -1.5,
    "one of several": -1.5, shown: 0.8, "from address": -0.3, far: -0.5,
  },
  AVAILABILITY_WEIGHTS: {
    bias: 2.5, far: -3, above: -1, apart: -0.7, called: 2, agrees: 1.5, disagrees: -1.5, "lacks but sells": -2, "lacks and does not sell": 1.5,
    "of a variant": -2.5, wordy: -1.5, joined: -0.2, unread: -2, hidden: -5, stated: -0.5, contradicted: -3, "stated lacking but sells": -1,
  },
  IMAGE_WEIGHTS: {
    bias: 0, far: -2, above: -0.3, apart: -1.2, declared: 4, named: 2, "called main": 1.2, "called picture": 1, thumbnail: -1.2, ornament: -4, large: 1,
    first: 1.5, "leads away": -1.2, alone: 2.5, background: -1, stated: 1.8,
  },
  DESCRIPTION_WEIGHTS: {
    bias: -2.5, far: -1.5, above: -2, apart: -0.5, called: 3, "called short": -1, headed: 2.5, declared: 2.5, length: 2.5, prose: 2,
    "one of its paragraphs": -1.5, controls: -1.5, hidden: -0.5, stated: 4, meta: 2.6, "brief and far": -5, "on topic": 2,
    "small print": -2.5, "cut short": -2,
  },
  COLUMN_WEIGHTS: {
    bias: -2.5, said: 3, "says label": 3, "says lead": 1.8, "says tail": 1.8, "says class": 1.8, "says around": 0.3, "says data": 2.2, "says link": 0.8,
    "exact label": 1.5, "other label": -1, "is its label": -4, form: 2.5, misfit: -3, "other form": -1.5, far: -1.5, above: -0.5, apart: -0.5, gaps: -1.5,
    constant: -1.5, stated: -1.2, labelled: 0.5, list: 0, namesake: -1, part: -0.5, lines: -1, "holds label": -2.5, "in heading": -1, control: -1.5,
    "in page title": 0.8, "several numbers": -1.5, counted: -1, "far and unproven": -1, wordy: -2, joined: -0.3, long: -1.5,
  },
} satisfies Record<string, Weights>;
