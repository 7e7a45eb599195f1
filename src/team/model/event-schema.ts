import * as z from 'zod';

type EventShape<Type extends string, Shape extends z.ZodRawShape> = z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape>;

export const event = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): EventShape<Type, Shape> => z.object({ type: z.literal(type), ...shape });
