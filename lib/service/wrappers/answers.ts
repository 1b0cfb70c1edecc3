import type { Site } from "../../store/sites.ts";
import type { OpenPage } from "../engine.ts";
import type { Services } from "../ports.ts";
import { wrappersInUse } from "./in-use.ts";
import { type Judgement, judgeWith } from "./judge.ts";

/** Reads the JSON that continues a list of markup, if it has that list's records. No wrapper is stored for it. */
export async function judgeAsAnswer(services: Services, site: Site, page: OpenPage): Promise<Judgement | undefined> {
  const [current] = await wrappersInUse(services, site);
  const adapted = current && (await services.engine.run("adaptToAnswer", current.wrapper, page));
  const judgement = adapted && (await judgeWith(services, site, adapted.wrapper, page, current.version));
  if (!adapted || judgement?.state !== "extracted") return undefined;
  return { ...judgement, reasons: [], notices: [adapted.notice], emptied: adapted.lost };
}
