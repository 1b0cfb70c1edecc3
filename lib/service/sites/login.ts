import * as z from "zod";
import { referenceProblem } from "./references.ts";

const SECRET_FIELD =
  /pass(?!port|enger)|pwd|secret|token|kennwort|senha|contrase|clave|(?<![a-z])(?:pw|psw|pin|key)(?![a-z])/i;
const MAX_FIELDS = 20;

const WebUrl = z
  .url({ protocol: /^https?$/, error: "must be an http or https URL", abort: true })
  .max(2048)
  .refine((url) => !new URL(url).username && !new URL(url).password, "must hold no user name or password");

const Form = z.record(z.string().min(1).max(200), z.string().max(4096)).superRefine((form, context) => {
  const fields = Object.entries(form);
  if (fields.length === 0 || fields.length > MAX_FIELDS) {
    context.addIssue({ code: "custom", message: `must have 1 to ${MAX_FIELDS} fields` });
  }
  for (const [name, value] of fields) {
    const message = referenceProblem(value, { isSecret: SECRET_FIELD.test(name) });
    if (message) context.addIssue({ code: "custom", path: [name], message });
  }
});

export const LoginSchema = z.strictObject({
  url: WebUrl.describe("The page with the form"),
  form: Form.describe("What a person would type, by the fields' names. A password is a reference, as in {ssm:NAME}"),
  origins: z.array(WebUrl).max(10).optional().describe("Origins that share the session, besides the site's own"),
});
