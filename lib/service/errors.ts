import type { ZodError } from "zod";
import { TpgridError } from "../engine/errors.ts";

export class NotFoundError extends TpgridError {
  constructor(message: string) {
    super("not-found", message);
    this.name = "NotFoundError";
  }
}

/** The request is well formed, but the present state forbids it. */
export class ConflictError extends TpgridError {
  constructor(message: string) {
    super("conflict", message);
    this.name = "ConflictError";
  }
}

export class InvalidFieldError extends TpgridError {
  readonly field: string;
  readonly reason: string;

  constructor(field: string, reason: string) {
    super("invalid-request", `${field}: ${reason}`);
    this.name = "InvalidFieldError";
    this.field = field;
    this.reason = reason;
  }
}

export class InvalidRequestError extends TpgridError {
  readonly errors: { field: string; message: string }[];

  /** @param whole What to call the request itself, where the fault is in no one field. */
  constructor(error: ZodError, whole = "body") {
    const errors = error.issues.slice(0, 20).flatMap((issue) => {
      if (issue.code !== "unrecognized_keys") return [{ field: issue.path.join(".") || whole, message: issue.message }];
      return issue.keys.map((key) => ({ field: [...issue.path, key].join("."), message: "is not a known field" }));
    });
    super("invalid-request", errors.map(({ field, message }) => `${field}: ${message}`).join("; "));
    this.name = "InvalidRequestError";
    this.errors = errors;
  }
}
