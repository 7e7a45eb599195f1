// The API's handle for one team. It calls a tool wherever there is one, so the same rules apply as for models.
import type { Muster } from '../app';
import { takeAttempt } from '../app/user-actions/attempts';
import { readChange } from '../app/user-actions/result';
import { settingsFor } from '../engine/carried-settings';
import { checkWritable } from '../engine/storage/access';
import type { Teams } from '../engine/teams';
import { within } from '../engine/bounded-waits';
import { attemptViews } from '../presentation/attempts';
import { findAddress } from '../team/members/find-member';
import { findTask, inBoardOrder } from '../team/tasks/board';
import { pause, resume } from '../team/budget';
import type { Decision } from '../team/model/change';
import { isBusy } from '../team/merging/state';
import { ANYONE, LEAD, USER } from '../team/model/names';
import { Refusal, valueOf } from '../team/model/refusal';
import { inboxOf, isReady } from '../team/model/state';
import { taskView, teamView } from '../team/model/views';
import { reviewView } from '../team/review/view';
import type { CallTool, MemberOptions, Result, Task, TeamHandle, ToolValues } from './muster';

export const memberInput = ({ readOnly, planModeRequired, ...rest }: MemberOptions): object => ({
  ...rest,
  read_only: readOnly,
  plan_mode_required: planModeRequired,
});

export function teamHandle(muster: Muster, teams: Teams, id: string, callTool: CallTool): TeamHandle {
  const call = <Name extends keyof ToolValues>(name: Name, input?: object, as?: string): Promise<ToolValues[Name]> =>
    valueOf(callTool(name, input, { team: id, as }));
  const read = async <T>(decide: Decision<T>): Promise<T> => (await teams.find(id)).commit(LEAD, decide);

  async function write(decide: Decision<void>): Promise<void> {
    const team = await teams.find(id);
    checkWritable(team);
    await team.commit(LEAD, decide);
  }

  /**
   * These actions are valid at any revision, so if someone else changes the task in between, the update is tried again.
   */
  async function update(taskId: string, fields: object, as: string | undefined): Promise<Result<{ task: Task }>> {
    for (;;) {
      const { revision } = findTask((await teams.find(id)).state, taskId);
      const result = await callTool(
        'team_task_update',
        { task_id: taskId, expected_revision: revision, ...fields },
        { team: id, as },
      );
      if (result.ok || result.error.code !== 'STALE_REVISION') return result;
    }
  }

  const members: TeamHandle['members'] = async () => (await call('list_teammates')).members;

  return {
    id,
    info: () => read(({ state }) => teamView(state)),
    members,
    review: () => read(({ state }) => reviewView(state)),
    spawn: async (member) => (await call('spawn_teammate', memberInput(member))).member,
    assign: async (member, description, { blockedBy } = {}) =>
      (await call('assign_task', { member_name: member, task_description: description, blocked_by: blockedBy })).task,
    broadcast: async (content, { as, ...options } = {}) =>
      (await call('broadcast_message', { content, ...options }, as)).messages,
    async waitAll(options = {}) {
      const team = await teams.find(id);
      const isAtRest = await within(team.env, team, () => !isBusy(team.state) && !team.state.pause, options);
      return { timedOut: !isAtRest, members: await members() };
    },
    pause: () => write((change) => pause(change, { cause: 'user' })),
    resume: () => write((change) => resume(change, settingsFor(change.state, teams.env).budget)),
    async dissolve() {
      await call('team_shutdown', {}, USER);
    },

    tasks: {
      add: async ({ blockedBy, writeScopes, ...rest }) =>
        (await call('team_task_create', { ...rest, blocked_by: blockedBy, write_scopes: writeScopes })).task,
      get: async (taskId) => (await call('team_task_get', { task_id: taskId })).task,
      async claim(taskId, { as } = {}) {
        const result = await update(taskId, { action: 'claim' }, as);
        if (result.ok || ['ALREADY_CLAIMED', 'BLOCKED', 'INVALID_TRANSITION'].includes(result.error.code))
          return result.ok;
        throw new Refusal(result.error.code, result.error.message, result.error.internal);
      },
      complete: async (taskId, result, { as } = {}) =>
        (await valueOf(update(taskId, { action: 'complete', result }, as))).task,
      available: () =>
        read(({ state }) =>
          inBoardOrder(state.openTasks)
            .filter((task) => isReady(state, task) && (task.owner ?? ANYONE) === ANYONE)
            .map((task) => taskView(state, task)),
        ),
    },

    attempts: {
      list: () => read(({ state }) => attemptViews(state)),
      diff: async (attempt) => (await readChange(await teams.find(id), attempt)).patch.toString(),
      async take(attempt) {
        await takeAttempt(muster, await teams.find(id), attempt);
      },
    },

    messages: {
      send: async (recipient, content, { as, replyTo, ...options } = {}) =>
        (await call('send_message', { recipient, content, reply_to: replyTo, ...options }, as)).message,
      async receive({ as = LEAD, timeoutMs = 0, signal } = {}) {
        const team = await teams.find(id);
        const { queued } = inboxOf(team.state, findAddress(team.state, as));
        if (timeoutMs > 0)
          await within(team.env, team, () => queued.size > 0 || team.whyReadOnly !== undefined, { timeoutMs, signal });
        return (await call('read_inbox', { limit: Number.MAX_SAFE_INTEGER }, as)).messages;
      },
    },
  };
}
