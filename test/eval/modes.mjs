// The ways in which a case can be run: the settings of each, and how it is given the goal.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { giveGoal } from '../../src/app/user-actions/teams';
import { LEAD } from '../../src/team/model/names';
import { memberOf } from './meter.mjs';

const SUBAGENT_TOOLS = ['subagent', 'subagent_fork', 'list_agents', 'interrupt_agent'];
const TEAM_TOOLS = ['send_message', 'read_goal', 'team_note'];

const give = (muster, { goal }) => giveGoal(muster, { text: goal });

/** The agent is a subagent of the user's. It has the workspace tools, and knows of no team. */
async function startOneAgent(muster, { goal }) {
  const team = (await muster.open()).draft('alone', 'call-tool');
  await muster.call(team, 'subagent_fork', { description: 'A coding task', prompt: goal, run_in_background: true });
  return team;
}

export const MODES = {
  alone: {
    isInUsersFolder: true,
    settings: { isolation: 'shared', permissions: 'auto', 'tools.disabled': [...SUBAGENT_TOOLS, ...TEAM_TOOLS] },
    start: startOneAgent,
  },
  'alone-reviewed': {
    settings: { review: 'goal', 'tools.disabled': ['plan_team'] },
    start: give,
  },
  lead: { start: give },
  team: { start: (muster, { goal }) => giveGoal(muster, { text: `${goal}\n\nDo this with a team.` }) },
  attempts: { start: (muster, { goal }, { attempts }) => giveGoal(muster, { text: goal, attempts }) },
};

/** Only the reviewer is a model here. The lead hands in the case's change, and the run ends at the first verdict. */
export const REVIEW_ONLY = {
  settings: { review: 'goal' },
  start: give,
  isOver: ({ reviews }) => reviews.some(({ verdict, whyNot }) => verdict ?? whyNot),
  wrapModels(models, { folder, change }) {
    const [path, content] = ['change.patch', readFileSync(join(folder, change), 'utf8')];
    async function* author({ messages }) {
      if (messages.some(({ role }) => role === 'results')) return yield { kind: 'text', text: 'Done.' };
      yield { kind: 'call', name: 'write_file', input: { path, content } };
      yield { kind: 'call', name: 'run_command', input: { command: `git apply ${path}; rm ${path}` } };
    }
    async function open(ref, signal) {
      const model = await models.open(ref, signal);
      const stream = (request, ...rest) =>
        memberOf(request) === LEAD ? author(request) : model.stream(request, ...rest);
      return { info: model.info, stream };
    }
    return { list: () => models.list(), open };
  },
};
