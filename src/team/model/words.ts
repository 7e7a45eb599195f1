import * as z from 'zod';

/** Text that must say something. */
export const words = z.string().refine((text) => text.trim() !== '', 'must not be empty');
