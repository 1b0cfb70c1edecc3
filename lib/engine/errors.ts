/** A fault of the input rather than of the program: trying again cannot help, and the message is for the user. */
export class TpgridError extends Error {
  /** Stable and machine-readable, such as "empty-page". */
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = "TpgridError";
    this.code = code;
  }
}

export type BadPageCode = "empty-page" | "not-html" | "too-large" | "too-deep" | "damaged";

/** The input cannot be read as a web page. */
export class BadPageError extends TpgridError {
  declare readonly code: BadPageCode;

  constructor(code: BadPageCode, message: string, options?: ErrorOptions) {
    super(code, message, options);
    this.name = "BadPageError";
  }
}

export type NoCollectionCode = "no-collection" | "needs-javascript";

/** The page is readable but shows no list of records. */
export class NoCollectionError extends TpgridError {
  declare readonly code: NoCollectionCode;

  constructor(message: string, code: NoCollectionCode = "no-collection") {
    super(code, message);
    this.name = "NoCollectionError";
  }
}

/** A schema is malformed, or one of its rules cannot be followed. */
export class BadSchemaError extends TpgridError {
  constructor(message: string) {
    super("bad-schema", message);
    this.name = "BadSchemaError";
  }
}

/** A wrapper is malformed, of an unknown version, or cannot be edited as asked. */
export class BadWrapperError extends TpgridError {
  constructor(message: string) {
    super("bad-wrapper", message);
    this.name = "BadWrapperError";
  }
}
