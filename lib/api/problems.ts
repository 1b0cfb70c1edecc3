import { STATUS_CODES } from "node:http";
import { HTTPException } from "hono/http-exception";
import * as z from "zod";
import { TpgridError } from "../engine/errors.ts";
import { InvalidFieldError, InvalidRequestError } from "../service/errors.ts";
import { BadCursorError } from "../store/cursor.ts";

const FieldError = z.object({ field: z.string(), message: z.string() });
type FieldError = z.infer<typeof FieldError>;

export const Problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.number(),
    detail: z.string(),
    code: z.string().describe("Stable, for programs"),
    errors: z.array(FieldError).optional(),
  })
  .meta({ id: "Problem" });

/** Any other TpgridError means a well-formed request whose content cannot be used: 422. */
const STATUS_OF_CODE: Record<string, number> = {
  "invalid-request": 400,
  forbidden: 403,
  "not-found": 404,
  conflict: 409,
  "too-large": 413,
  "not-html": 415,
  throttled: 429,
};

export function problem(status: number, code: string, detail: string, errors?: FieldError[]): Response {
  const body: z.infer<typeof Problem> = {
    type: "about:blank",
    title: STATUS_CODES[status] ?? "Error",
    status,
    detail,
    code,
    errors,
  };
  return new Response(JSON.stringify(body), { status, headers: { "content-type": "application/problem+json" } });
}

/** The problem for an error that the caller caused; undefined for one of ours, whose details must not leak. */
export function problemFor(error: unknown): Response | undefined {
  if (error instanceof HTTPException && error.status < 500) {
    const detail = error.status === 415 ? "The body must be a JSON object." : error.message;
    return problem(error.status, "invalid-request", detail, [{ field: "body", message: detail }]);
  }
  if (error instanceof Error && "code" in error && (error.code === "ENOSPC" || error.code === "EDQUOT")) {
    return problem(507, "disk-full", "The server's disk is full. Free some space, then try again.");
  }
  if (!(error instanceof TpgridError)) return undefined;
  return problem(STATUS_OF_CODE[error.code] ?? 422, error.code, error.message, fieldErrors(error));
}

function fieldErrors(error: TpgridError): FieldError[] | undefined {
  if (error instanceof InvalidFieldError) return [{ field: error.field, message: error.reason }];
  if (error instanceof BadCursorError) return [{ field: "cursor", message: "is not one that this list gave out" }];
  return error instanceof InvalidRequestError ? error.errors : undefined;
}
