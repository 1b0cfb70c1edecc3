import type * as z from "zod";
import { detailsOf, getSite } from "../../store/sites.ts";
import { NotFoundError } from "../errors.ts";
import { loadSite } from "../wrappers/versions.ts";
import type { Operation } from "./operation.ts";

/** An operation on a site's wrappers, made to work on those of its detail pages. */
export function ofDetails<Input extends z.ZodObject, Output extends z.ZodType>(
  original: Operation<Input, Output>,
): Operation<Input, Output> {
  return {
    ...original,
    id: `${original.id}OfDetails`,
    summary: `For detail pages: ${original.summary}`,
    async run(services, input) {
      const { name } = await loadSite(services, String(input.site));
      if (!(await getSite(services.table, detailsOf(name)))) {
        throw new NotFoundError(`"${name}" follows no detail pages. Give it the follow setting.`);
      }
      return original.run(services, { ...input, site: detailsOf(name) });
    },
  };
}
