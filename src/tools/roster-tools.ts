import * as z from 'zod';
import { admit } from '../engine/admission';
import { resolveModel } from '../engine/model-choice';
import type { Team } from '../engine/team';
import { findMember } from '../team/addresses';
import { inBoardOrder } from '../team/board';
import type { Change } from '../team/change';
import { thinking } from '../team/events';
import { checkTextSizes } from '../team/limits';
import { notify } from '../team/mailbox';
import { LEAD, nameKey, USER } from '../team/names';
import { Refusal } from '../team/refusal';
import { checkRecruits, enlist, type Recruit } from '../team/roster';
import { isGone, isTeammate } from '../team/state';
import { taskView, teamView } from '../team/views';
import { defineTool, words, type Tool } from './tool';

const recruit = z.strictObject({
  name: z.string().describe('Letters, digits, - or _. Name it for its job, such as "tester".'),
  prompt: words.optional().describe('A first message, which starts its work. Leave out if it gets tasks.'),
  role: words.optional().describe('A short label.'),
  description: z.string().optional().describe('What it is for, as the others see it.'),
  instructions: z.string().optional().describe('Standing instructions, kept in its prompt.'),
  model: words.optional().describe('"provider/id" or a loose name. Leave out unless the user named one.'),
  thinking: thinking.optional(),
  host: words.optional(),
  cwd: words.optional().describe('A folder inside the workspace to work in.'),
  read_only: z.boolean().optional().describe('It cannot change files or run commands.'),
  context: z.enum(['fresh', 'fork']).optional().describe('"fork" starts it with your finished turns.'),
});

/** Gives the folder as a path relative to the workspace, or refuses it. */
export type CheckFolder = (path: string) => Promise<string>;

/** The lead has seen the board for itself, and need not be woken to hear of it. */
export function hearNews(change: Change, team: Team): void {
  if (change.by === LEAD && change.state.news.tasks.size > 0 && !team.barrier) change.emit({ type: 'news-heard' });
}

export function rosterTools(checkFolder: CheckFolder): Tool[] {
  async function prepareRecruit(team: Team, input: z.infer<typeof recruit>, teamModel?: string): Promise<Recruit> {
    const { prompt, context, read_only: readOnly, cwd, ...named } = input;
    const former = team.state.members.get(nameKey(input.name))?.profile;
    const wish = { ...former, ...named, readOnly: readOnly ?? former?.readOnly };
    checkRecruits(team.state, [{ profile: { ...wish, host: '' }, prompt }], team.env.settings().maxTeammates);
    if (cwd !== undefined) wish.cwd = await checkFolder(cwd);
    return { profile: await admit(team, wish, teamModel), prompt, fork: context === 'fork' };
  }

  function checkUnnamed({ state }: Team): void {
    if (!state.named) return;
    throw new Refusal(
      'TEAM_ACTIVE',
      `You already lead "${state.name}". Add to it with spawn_teammate, or end it with team_shutdown.`,
    );
  }

  const teamCreate = defineTool({
    name: 'team_create',
    description: 'Names your team, once, and can staff it in the same call.',
    audience: 'lead',
    input: {
      team_name: words,
      description: z.string().optional(),
      default_model: words.optional().describe('For teammates that name no model.'),
      members: z.array(recruit).max(64).optional(),
    },
    async run({ team_name, description, default_model, members = [] }, { team }) {
      checkUnnamed(team);
      checkTextSizes({ 'team name': team_name, description });
      const defaultModel = default_model && (await resolveModel(team.env, default_model))[0].ref;
      const recruits: Recruit[] = [];
      for (const member of members) recruits.push(await prepareRecruit(team, member, defaultModel));
      return (change) => {
        checkUnnamed(team);
        enlist(change, recruits, team.env.settings().maxTeammates);
        change.emit({ type: 'team-named', name: team_name.trim(), description, defaultModel });
        return { team: teamView(team.state), members: team.state.roster.map((member) => team.viewOf(member)) };
      };
    },
  });

  const spawnTeammate = defineTool({
    name: 'spawn_teammate',
    description: "Adds a teammate. A stopped or failed member's name brings it back with its history.",
    audience: 'lead',
    input: recruit.shape,
    async run(input, { team }) {
      const prepared = await prepareRecruit(team, input);
      return (change) => {
        const [member] = enlist(change, [prepared], team.env.settings().maxTeammates);
        return { member: member && team.viewOf(member) };
      };
    },
  });

  return [teamCreate, spawnTeammate, listTeammates, stopTeammate, teamShutdown, resolveModelTool];
}

const listTeammates = defineTool({
  name: 'list_teammates',
  description: 'Every member with its status and last result, and the open tasks.',
  audience: 'roster',
  reads: true,
  input: {},
  run:
    (_input, { team }) =>
    (change) => {
      const { state } = team;
      hearNews(change, team);
      return {
        members: state.roster.map((member) => team.viewOf(member)),
        tasks: inBoardOrder(state.openTasks).map((task) => taskView(state, task)),
      };
    },
});

const stopTeammate = defineTool({
  name: 'process_shutdown_approved',
  description: 'Stops one teammate, by force after 10 s, and gives its tasks back. An idle teammate costs nothing.',
  audience: 'lead',
  input: { agent_name: words },
  async run({ agent_name }, { team, caller, signal }) {
    const member = findMember(team.state, agent_name);
    if (!isTeammate(member)) {
      throw new Refusal(
        'NOT_ALLOWED',
        `${member.name} is not a teammate. Use interrupt_agent, or team_shutdown to stop everyone.`,
      );
    }
    await team.commit(caller, (change) => {
      if (member.life !== 'live') return;
      const hadWork = [...change.state.openTasks].some(({ owner }) => owner === member.name);
      change.emit({ type: 'member-leaving', member: member.name });
      if (caller === USER && hadWork)
        notify(change, LEAD, 'quiet', `The user has stopped ${member.name}. Its tasks go back to the board.`);
    });
    await team.until(() => isGone(member), signal);
    return () => ({ member: team.viewOf(member) });
  },
});

const teamShutdown = defineTool({
  name: 'team_shutdown',
  description: 'Stops everyone, you too, and archives the team. Only when the user asks for it.',
  audience: 'lead',
  input: {},
  run: () => (change) => {
    change.emit({ type: 'team-archived' });
    return { team: teamView(change.state) };
  },
});

const resolveModelTool = defineTool({
  name: 'resolve_model',
  description: 'Says which model a loose name means, and what else it could mean.',
  audience: 'lead',
  reads: true,
  input: { model_name: words },
  async run({ model_name }, { team }) {
    const [best, ...others] = await resolveModel(team.env, model_name);
    return () => ({ model: best.ref, alternatives: others.map(({ ref }) => ref) });
  },
});
