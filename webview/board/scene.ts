import * as z from 'zod';
import { view, type BoardMember, type BoardTeam, type Card } from '../../src/view-messages/board';

/** How the user has set the board up. It is kept for all teams. */
export const setup = z.object({
  view,
  byMember: z.boolean(),
  /** In ms. */
  period: z.int().optional(),
  open: z.object({ team: z.string(), task: z.string() }).optional(),
});
export type Setup = z.infer<typeof setup>;

/** What each view of the board is given. */
export interface Scene {
  team: BoardTeam;
  members: BoardMember[];
  /** In the order that they were made. */
  cards: Card[];
  openTask: string | undefined;
  onOpen: (task: string) => void;
}
