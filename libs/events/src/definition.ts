import { z } from 'zod';
import { position } from './fields';

export interface EventDefinition<
  Kind extends 'input' | 'conclusion' = 'input' | 'conclusion',
  Data extends z.ZodType = z.ZodType,
  Content extends z.ZodType = z.ZodType,
> {
  kind: Kind;
  data: Data;
  content: Content;
}

export const noContent = z.undefined();

const ofEveryInput = {
  /** A keyed digest of the id under which the caller may retry. */
  requestKey: z.string().optional(),
  /** The approved request of which it is a step. */
  change: position.optional(),
};

/** What someone said. */
export function input<Shape extends z.ZodRawShape, Content extends z.ZodType>(
  data: Shape,
  content: Content,
): EventDefinition<'input', z.ZodObject<Shape & typeof ofEveryInput, z.core.$strict>, Content> {
  const schema = z.strictObject({ ...data, ...ofEveryInput });
  return { kind: 'input', data: schema, content };
}

/** What the kernel drew from an input. */
export function conclusion<Shape extends z.ZodRawShape, Content extends z.ZodType>(
  data: Shape,
  content: Content,
): EventDefinition<'conclusion', z.ZodObject<Shape, z.core.$strict>, Content> {
  return { kind: 'conclusion', data: z.strictObject(data), content };
}
