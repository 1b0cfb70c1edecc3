import { getMimeType } from "hono/utils/mime";
import * as z from "zod";
import { FILE_NAME } from "../../archive/linked-file.ts";
import { fileKey } from "../../store/links.ts";
import { NotFoundError } from "../errors.ts";
import { loadSite } from "../wrappers/versions.ts";
import { operation } from "./operation.ts";
import { Ready, SiteName } from "./schemas/common.ts";

export const getFile = operation({
  id: "getFile",
  summary: "A file that a record links to, as it was downloaded",
  input: { site: SiteName, name: z.string().regex(FILE_NAME, "must be a file's name as a record gives it") },
  output: Ready,
  async run(services, { site, name }) {
    await loadSite(services, site);
    const key = fileKey(site, FILE_NAME.exec(name)?.[1] ?? "");
    if (!(await services.objects.size(key))) throw new NotFoundError(`"${site}" keeps no file ${name}.`);
    const file = { filename: name, contentType: getMimeType(name) ?? "application/octet-stream" };
    return { state: "ready" as const, url: await services.objects.downloadUrl(key, file) };
  },
});
