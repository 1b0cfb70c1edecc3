import { type Query, withQuery } from "../../client/query.ts";

export interface FieldFault {
  field: string;
  message: string;
}

export class ApiProblem extends Error {
  readonly status: number;
  readonly faults: FieldFault[];

  constructor(status: number, message: string, faults: FieldFault[] = []) {
    super(message);
    this.status = status;
    this.faults = faults;
  }
}

/** A fault that the console finds itself, to be shown beside its field. */
export function faultIn(field: string, message: string): ApiProblem {
  return new ApiProblem(400, message, [{ field, message }]);
}

let signIn = async (): Promise<boolean> => false;

/** A request that a team's server refuses waits for `ask`, and is sent again if that gives true. */
export function whenUnauthorized(ask: () => Promise<boolean>): void {
  signIn = ask;
}

export const sitePath = (name: string): string => `/v1/sites/${encodeURIComponent(name)}`;

/** Sends a Blob as a page, and anything else as JSON. @throws ApiProblem */
export async function request(method: string, path: string, body?: Blob | object): Promise<Response> {
  const isPage = body instanceof Blob;
  const content = body && {
    body: isPage ? body : JSON.stringify(body),
    headers: { "content-type": isPage ? "text/html" : "application/json" },
  };
  const response = await fetch(path, { method, ...content }).catch(() => {
    throw new ApiProblem(0, "The server does not answer. Is tpgrid still running?");
  });
  if (response.ok) return response;
  if (response.status === 401 && (await signIn())) return request(method, path, body);
  const problem: { detail?: string; message?: string; errors?: FieldFault[] } = await response.json().catch(() => ({}));
  throw new ApiProblem(
    response.status,
    problem.detail ?? problem.message ?? `The server answered with HTTP ${response.status}.`,
    problem.errors,
  );
}

export async function call<Answer>(method: string, path: string, body?: Blob | object): Promise<Answer> {
  const response = await request(method, path, body);
  return (response.status === 204 ? undefined : await response.json().catch(brokenOff)) as Answer;
}

function brokenOff(): never {
  throw new ApiProblem(0, "The server's answer broke off. Try again.");
}

export function get<Answer>(path: string, query?: Query): Promise<Answer> {
  return call("GET", withQuery(path, query));
}

/** Asks until a file that is being prepared is ready. */
export async function whenReady(path: string): Promise<Response> {
  for (;;) {
    const response = await request("GET", path);
    if (response.status !== 202) return response;
    await new Promise((resolve) => setTimeout(resolve, 1500));
  }
}

export async function uploadPage(site: string, file: File, url?: string): Promise<void> {
  const target = await call<{ url: string }>("POST", `${sitePath(site)}/uploads`, { name: file.name, url });
  // The server names itself 127.0.0.1, which is another origin than localhost.
  const { pathname, search } = new URL(target.url);
  await request("PUT", pathname + search, file);
}

export function saveFile(name: string, content: Blob): void {
  const anchor = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}
