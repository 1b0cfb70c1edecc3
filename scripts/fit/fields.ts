/**
 * Fits the models that turn a list into fields: `npx tsx scripts/fit/fields.ts [CORPUS] [--unlabelled]`.
 * fields-labels.json holds model-labelled answers to the questions that the corpus's lists raise. Each is known by a
 * hash of the values that it is about, and `--unlabelled` prints the questions that have no answer yet.
 */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { parsePage } from "../../lib/engine/dom/page.ts";
import { NoCollectionError } from "../../lib/engine/errors.ts";
import { type Features, score, type Weights } from "../../lib/engine/model/linear.ts";
import { share, tally } from "../../lib/engine/model/statistics.ts";
import { RecordFinder } from "../../lib/engine/records/apply/records.ts";
import { learn } from "../../lib/engine/records/index.ts";
import { MODELS, type Question, withOracle } from "../../lib/engine/records/induce/decide.ts";
import { tryAsTable } from "../../lib/engine/records/induce/table.ts";
import { spread } from "../../lib/engine/values/cells.ts";
import { type Case, DEFAULT_CORPUS, type LabelledPage, readPairs, readSites } from "./corpus.ts";
import { type Choice, crossValidate, fitWeights, writeWeights, yesOrNo } from "./linear.ts";

interface Example extends Case {
  question: Question;
  features: Features;
  answer: boolean;
}

const SCRIPT = "scripts/fit/fields.ts";
const QUESTIONS = Object.keys(MODELS) as Question[];
const PULL = 0.5;
/** Which way a feature is expected to speak. Its weight is pulled to +2 or −2 and not to 0, as few sites show some. */
const LEANINGS: Record<Question, [yes: string, no: string]> = {
  flows: [
    "betweenWords sentenceGoesOn textAround variedAround emphasis emphasisInTitle wordless",
    "regular steadyValue isLabel labelled fixedAtEdge figures separated",
  ],
  isField: [
    `text.money text.paragraph text.underHeader fixedText.digits fixedText.valueClass fixedText.labelled
    fixedText.fillsCell fixedText.isTitle fixedText.optional fixedWords.longest link.isMain link.isDocument
    link.aroundValue link.inHeading link.fillsGap text.fillsGap image.fillsGap`,
    `text.wordless text.endsInColon text.isAction text.isLinkWord text.pageNumbers text.inControl
    text.inForm fixedText.inButton text.isOwnLabel fixedWords.onDeadLink fixedWords.namesField fixedWords.labelMarkup fixedWords.loose
    fixedWords.onVaryingLink fixedWords.besideNumber fixedWords.beforeValue link.constant link.isAction link.isShare
    link.extendsMain link.aroundAction link.inControl image.constant image.namedAsIcon image.tiny`,
  ],
  isList: [
    "range sameForm swapsPlaces leadAlike namedAsList paragraphs wordless alikeCards bullets tooManyToBeFields",
    "steadyLength knownByPlace fixedWords lengthGap varietyGap figures someFigures tag.td",
  ],
  isVariant: [
    "complete sameEnding sameBox sameName sharedClasses sharedWording bothMoney",
    "moneyGap lengthGap digitsGap varietyGap oneNamed",
  ],
};
/** These leave little doubt where they hold, and are pulled three times as far, and harder. */
const DECISIVE =
  /(?:steadyValue|isOwnLabel|isAction|aroundAction|isShare|isTitle|endsInColon|pageNumbers|namedAsList|tooManyToBeFields)$/;
/** A lost field costs more than a spare column, and two fields wrongly merged more than one left in two. */
const COST_OF_MISSING: Record<Question, number> = { isField: 3, isVariant: 0.8, isList: 0.8, flows: 1 };
const RECORDS = 60;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { unlabelled: { type: "boolean" } },
});
const labels: Record<Question, { yes: string; no: string }> = JSON.parse(
  readFileSync("scripts/fit/fields-labels.json", "utf8"),
);

function* lists(corpus: string): Generator<Case & LabelledPage> {
  for (const { id, site, pages } of readSites(corpus)) if (pages[0]) yield { id, site, ...pages[0] };
  for (const { id, site, change, before, after } of readPairs(corpus)) {
    yield { id, site, ...before };
    if (change !== "same") yield { id, site, ...after };
  }
}

/** The questions that a page's list raises, each given its right answer, because later ones depend on earlier. */
function examplesOf({ id, site, page: source, records: labelled }: Case & LabelledPage): Example[] {
  const page = parsePage(source);
  const { records, fields } = learn(page);
  const found = records.kind === "markup" ? new RecordFinder(records, fields, page).find() : [];
  if (Math.abs(found.length - labelled.length) > labelled.length / 2) return [];
  const examples: Example[] = [];
  const ask = (question: Question, features: Features, describe: () => string): boolean => {
    const key = createHash("sha256").update(`${site} ${describe()}`).digest("base64url").slice(0, 6);
    const answer = labels[question].yes.includes(key);
    if (answer || labels[question].no.includes(key)) {
      examples.push({ id, site, question, features, answer });
      return answer;
    }
    const guess = score(MODELS[question], features) > 0;
    if (flags.unlabelled) console.log(JSON.stringify({ question, id, key, guess, about: describe(), features }));
    return guess;
  };
  withOracle(ask, () => tryAsTable([{ page, spans: spread(found, RECORDS).map(({ span }) => span) }]));
  return examples;
}

function fitModel(question: Question, all: Example[]): Weights {
  const examples = all.filter((example) => example.question === question);
  const counts = tally(examples.map(({ site }) => site));
  const choices = examples.map(({ site, features, answer }): Choice => {
    // A site with a hundred questions is still one site.
    const weight = Math.min(1, Math.sqrt(12 / (counts.get(site) ?? 1)));
    return yesOrNo(site, features, answer, weight * (answer ? COST_OF_MISSING[question] : 1));
  });
  const [yes, no] = LEANINGS[question].map((names, n) =>
    names.split(/\s+/).map((name) => [name, (n === 0 ? 2 : -2) * (DECISIVE.test(name) ? 3 : 1)]),
  );
  const options = {
    pull: (name: string): number => (DECISIVE.test(name) ? 10 * PULL : PULL),
    prior: Object.fromEntries([...(yes ?? []), ...(no ?? [])]),
  };
  const heldOut = crossValidate(choices, options);
  const isRight = ({ site, features, answer }: Example): boolean => score(heldOut(site), features) > 0 === answer;
  const figures = [true, false].map((wanted) => {
    const some = examples.filter(({ answer }) => answer === wanted);
    return `${share(some, isRight).toFixed(3)} of ${some.length} ${wanted ? "yes" : "no"}`;
  });
  console.log(`${question}: right on sites held out, ${figures.join(" and ")} (${counts.size} sites)`);
  return fitWeights(choices, options);
}

const examples: Example[] = [];
for (const list of lists(positionals[0] ?? DEFAULT_CORPUS)) {
  try {
    examples.push(...examplesOf(list));
  } catch (error) {
    if (!(error instanceof NoCollectionError)) throw error;
  }
}
if (!flags.unlabelled) {
  const models = Object.fromEntries(QUESTIONS.map((question) => [question, fitModel(question, examples)]));
  writeWeights("lib/engine/records/induce/weights.ts", SCRIPT, models);
}
