import * as z from 'zod';
import type { BoardMember, Card } from '../../src/view-messages/board';
import type { PageTeam } from '../../src/view-messages/team-page';

/** How the user has set the page up. It is kept for all teams. */
export const setup = z.object({
  isStart: z.boolean().optional(),
  byMember: z.boolean(),
  /** The period that the timeline shows, in milliseconds. */
  period: z.int().optional(),
  open: z.object({ team: z.string(), task: z.string() }).optional(),
});
export type Setup = z.infer<typeof setup>;

/** What each tab is given. */
export interface Scene {
  team: PageTeam;
  members: BoardMember[];
  /** The cards in the order that their tasks were created. */
  cards: Card[];
  openTask: string | undefined;
  onOpen: (task: string) => void;
}
