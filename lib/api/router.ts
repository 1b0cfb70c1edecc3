// Turns operations into routes: where each input field stands in a request, and what the output's answer is.
import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import type { Context } from "hono";
import * as z from "zod";
import { isSchemaName } from "../engine/records/index.ts";
import { InvalidRequestError } from "../service/errors.ts";
import type { Operation } from "../service/operations/operation.ts";
import { GivenSchema } from "../service/operations/schemas/records.ts";
import type { Services } from "../service/ports.ts";
import { Problem } from "./problems.ts";
import { warnOfUnknown } from "./warnings.ts";

interface ApiEnv {
  Variables: { services: Services };
}

export type ApiContext = Context<ApiEnv>;
export type Responses = RouteConfig["responses"];
export type Router = OpenAPIHono<ApiEnv>;
export type Route = (router: Router) => void;

type Address = `${"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} /${string}`;
type RequestParts = RouteConfig["request"] & { query: z.ZodObject };
type Shape = Record<string, z.ZodType>;

export interface Translation<Input, Output> {
  /** The input field that a JSON body is, or true where the body holds all that the path does not. */
  body?: true | (keyof Input & string);
  bodyIsOptional?: true;
  /** Refuses parameters that it does not know, where passing one over could do harm. */
  strictQuery?: true;
  /** Input fields that `read` gives, in place of the query. */
  hidden?: (keyof Input & string)[];
  /** Describes a body that `read` takes. */
  rawBody?: NonNullable<RouteConfig["request"]>["body"];
  read?(c: ApiContext): Partial<Input> | Promise<Partial<Input>>;
  /** 200 by default, or 204 where there is no output. */
  status?: 201 | 202;
  /** For an `answer` that is not the output as JSON. */
  responses?: Responses;
  answer?(output: Output, c: ApiContext): Response;
}

/** Validation failures become problems that name the field. */
export function router(): Router {
  return new OpenAPIHono<ApiEnv>({
    defaultHook: (result) => {
      if (!result.success)
        throw new InvalidRequestError(result.error, result.target === "json" ? "body" : result.target);
    },
  });
}

/** Input fields that the path names come from the path, and the others from the query unless told otherwise. */
export function route<Input extends z.ZodObject, Output extends z.ZodType>(
  address: Address,
  operation: Operation<Input, Output>,
  translation: Translation<z.output<Input>, z.output<Output>> = {},
): Route {
  const [method = "", path = ""] = address.split(" ");
  const { body, read, answer, status = operation.output instanceof z.ZodVoid ? 204 : 200 } = translation;
  const plain: Responses = {
    [status]: status === 204 ? { description: "Done" } : jsonAnswer("The result", operation.output),
  };
  const request = requestOf(path, operation.input.shape, translation as Translation<Shape, unknown>);
  const config: RouteConfig = {
    method: method.toLowerCase() as RouteConfig["method"],
    path,
    operationId: operation.id,
    summary: operation.summary,
    request,
    responses: { ...(translation.responses ?? plain), ...PROBLEMS },
  };
  const parameters = Object.keys(request.query.shape);
  const handle = async (c: ApiContext): Promise<Response> => {
    const valid = (part: string): object | undefined => c.req.valid(part as never);
    const fromBody = typeof body === "string" ? { [body]: valid("json") } : valid("json");
    const input = { ...valid("query"), ...fromBody, ...(await read?.(c)), ...valid("param") };
    const output = await operation.run(c.var.services, input as z.output<Input>);
    const response = answer?.(output, c) ?? (status === 204 ? c.body(null, 204) : c.json(output as object, status));
    return warnOfUnknown(Object.keys(c.req.query()), parameters, response);
  };
  return (router) => {
    // The body that `read` takes is described, but kept from the validator, which would refuse a page.
    router.openAPIRegistry.registerPath({ ...config, request: { body: translation.rawBody, ...config.request } });
    router.openapi({ ...config, hide: true }, handle as never);
  };
}

function requestOf(path: string, shape: Shape, translation: Translation<Shape, unknown>): RequestParts {
  const { body, bodyIsOptional, strictQuery, hidden = [] } = translation;
  const fields = Object.entries(shape).filter(([name]) => !hidden.includes(name));
  const inPath = fields.filter(([name]) => path.includes(`{${name}}`));
  const others = fields.filter((field) => !inPath.includes(field) && field[0] !== body);
  const asText = (chosen: typeof fields): Shape =>
    Object.fromEntries(chosen.map(([name, schema]) => [name, fromText(schema)]));
  const json = body === true ? z.strictObject(Object.fromEntries(others)) : body && shape[body];
  return {
    params: z.object(asText(inPath)),
    query: (strictQuery ? z.strictObject : z.object)(asText(body === true ? [] : others)),
    ...(json && { body: { required: !bodyIsOptional, content: { "application/json": { schema: json } } } }),
  };
}

const Flag = z.stringbool();

/** A path and a query hold only text. */
function fromText(schema: z.ZodType): z.ZodType {
  const inner = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault ? schema.unwrap() : schema;
  if (inner instanceof z.ZodNumber) return z.preprocess((text) => (text === undefined ? text : Number(text)), schema);
  if (inner instanceof z.ZodBoolean) return z.preprocess((text) => Flag.safeParse(text).data ?? text, schema);
  return inner === GivenSchema ? z.preprocess(asColumnNames, schema) : schema;
}

function asColumnNames(text: unknown): unknown {
  return typeof text !== "string" || isSchemaName(text) ? text : text.split(",").map((name) => name.trim());
}

export function jsonAnswer(description: string, schema: z.ZodType) {
  return { description, content: { "application/json": { schema } } };
}

export function fileAnswer(description: string, mediaType: string) {
  return { description, content: { [mediaType]: { schema: z.string() } } };
}

const PROBLEMS = {
  default: { description: "An RFC 9457 problem", content: { "application/problem+json": { schema: Problem } } },
};
