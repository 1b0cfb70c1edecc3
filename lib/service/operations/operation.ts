import * as z from "zod";
import { InvalidRequestError } from "../errors.ts";
import type { Services } from "../ports.ts";

/** Something that a user can ask for. It knows nothing of how it was asked. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  /** Stable, and unique among operations. */
  id: string;
  summary: string;
  input: Input;
  output: Output;
  /** Takes input that its schema has checked. */
  run(services: Services, input: z.output<Input>): Promise<z.output<Output>>;
}

/** Defines an operation. Its input refuses fields that it does not know. */
export function operation<Shape extends z.ZodRawShape, Output extends z.ZodType>(definition: {
  id: string;
  summary: string;
  input: Shape;
  output: Output;
  run(services: Services, input: z.output<z.ZodObject<Shape, z.core.$strict>>): Promise<NoInfer<z.output<Output>>>;
}): Operation<z.ZodObject<Shape, z.core.$strict>, Output> {
  return { ...definition, input: z.strictObject(definition.input) };
}

/** Checks the input, then runs the operation. @throws InvalidRequestError naming each wrong field */
export async function perform<Input extends z.ZodObject, Output extends z.ZodType>(
  services: Services,
  { input, run }: Operation<Input, Output>,
  given: unknown,
): Promise<z.output<Output>> {
  return run(services, checked(input, given));
}

export function checked<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const result = schema.safeParse(given);
  if (!result.success) throw new InvalidRequestError(result.error);
  return result.data;
}
