import * as z from 'zod';
import type { Muster } from '../app';
import { giveGoal } from '../app/user-actions/teams';
import { thinking } from '../team/model/events';
import { LEAD, OUTSIDE } from '../team/model/names';
import { Refusal, valueOf } from '../team/model/refusal';
import { outsideCaller } from '../tools/outside-caller';
import { registerMemberTools } from './member-tools';
import type { CallOptions, MusterApi, Result, ToolValues } from './muster';
import { memberInput, teamHandle } from './team-handle';

const attemptWish = z.strictObject({ host: z.string(), model: z.string(), thinking }).partial();
const attemptsOptions = z.strictObject({
  goal: z.string(),
  attempts: z.union([z.number(), z.array(attemptWish)]),
  model: z.string().optional(),
});

export function createApi(muster: Muster): MusterApi {
  const { open, toolbox } = muster;
  const call = outsideCaller(open, toolbox, 'call-tool');

  function callTool<Name extends keyof ToolValues>(
    name: Name,
    input?: unknown,
    options?: CallOptions,
  ): Promise<Result<ToolValues[Name]>>;
  function callTool(name: string, input?: unknown, options?: CallOptions): Promise<Result>;
  function callTool(name: string, input?: unknown, options?: CallOptions): Promise<Result> {
    return call(name, input, options);
  }

  return {
    version: 1,
    callTool,
    async createTeam({ name, description, defaultModel, template, members }) {
      const teams = await open();
      const team = teams.draft(name, 'extension');
      const input = {
        team_name: name,
        description,
        default_model: defaultModel,
        template,
        members: members?.map(memberInput),
      };
      const { signal } = new AbortController();
      await valueOf(toolbox.call('team_create', input, { team, caller: LEAD, byProgram: true, signal }));
      return teamHandle(muster, teams, team.id, callTool);
    },
    async startAttempts(options) {
      const parsed = attemptsOptions.safeParse(options);
      if (!parsed.success) throw new Refusal('INVALID_ARGUMENT', `startAttempts: ${z.prettifyError(parsed.error)}`);
      const { goal: text, attempts, model: chosenModel } = parsed.data;
      const { id } = await giveGoal(muster, { text, attempts, chosenModel });
      return teamHandle(muster, await open(), id, callTool);
    },
    async teams({ archived = false } = {}) {
      const teams = await open();
      if (archived) await teams.load({ archived });
      return (archived ? teams.all() : teams.live()).map(({ id }) => teamHandle(muster, teams, id, callTool));
    },
    onDidChange: (listener) => muster.onChange(({ team }) => listener({ team: team.id })),
    registerHost(name, host) {
      if (/^[a-z\d][a-z\d-]{0,63}$/.test(name) && name !== OUTSIDE) return muster.addAgent(name, host);
      throw new Refusal(
        'INVALID_ARGUMENT',
        `"${name}" is not a valid host name. Use lower-case letters, digits and "-".`,
      );
    },
    registerMemberTools: (tools) => registerMemberTools(toolbox, tools),
  };
}
