// The tools with which an agent in any chat hands a goal to a Muster team and follows its progress. Members do not have
// them.
import * as z from 'zod';
import { words } from '../team/model/text';

const MAX_WAIT_SECONDS = 600;

export const START_GOAL = {
  name: 'start_goal',
  description:
    "Hands a coding goal to a new Muster team, whose own lead plans it, staffs it and gives back one tested change. The user's files stay as they are until they apply it. For work that is large, or that the user wants a team for. Follow it with muster_goal_status.",
  input: z.strictObject({
    goal: words.describe('All that the lead must know, and how to tell that it is done. It sees nothing of this chat.'),
    model: words.optional().describe('Only if the user has named one for the team.'),
  }),
};

export const GOAL_STATUS = {
  name: 'goal_status',
  description:
    'Waits until a Muster team is done or needs the user, and says where it stands: its tasks, what waits, the check, the changed files and the report. It changes nothing. Only the user answers what waits, and applies the change.',
  input: z.strictObject({
    team: words.optional().describe('The id that muster_start_goal gave. The default is the team on display.'),
    wait_seconds: z.int().min(0).max(MAX_WAIT_SECONDS).default(120).describe('At most so long. 0 answers at once.'),
  }),
};
