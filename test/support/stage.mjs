// A rig whose model and clock are puppets, with short words for what the tests of the rules do most.
import { expect } from 'vitest';
import { resume } from '../../src/team/budget';
import { pendingUserActions } from '../../src/team/pending-user-actions';
import { inboxOf, memberOf, taskOf } from '../../src/team/model/state';
import { messageView, taskView } from '../../src/team/model/views';
import { puppetClock, puppetModel } from './puppet.mjs';
import { startRig } from './rig.mjs';

/** Takes the options of `startRig`. Requests in flight are not limited unless the settings say so. */
export async function openStage(options = {}) {
  const model = puppetModel();
  const clock = puppetClock();
  const settings = { maxRunning: 64, ...options.settings };
  const rig = await startRig({ script: model.script, sleep: clock.sleep, ...options, settings });
  const memberNamed = (name) => memberOf(rig.team.state, name);

  const stage = {
    ...rig,
    // A spread takes a getter's value only once.
    get team() {
      return rig.team;
    },
    asked: model.asked,
    elapse: clock.elapse,
    member: (name) => rig.team.viewOf(memberNamed(name)),
    task: (id) => taskView(rig.team.state, taskOf(rig.team.state, id)),
    inbox: (name) => inboxOf(rig.team.state, name).all.map(messageView),
    needs: () => pendingUserActions(rig.team.state),
    send: (as, recipient, content, more) => rig.ok('send_message', { recipient, content, ...more }, { as }),
    add: async (fields, as) => (await rig.ok('team_task_create', { subject: 'work', ...fields }, { as })).task,
    /** The input of `team_task_update`, at the task's current revision. */
    change: (id, action, fields) => ({ task_id: id, expected_revision: stage.task(id).revision, action, ...fields }),
    update: async (as, ...what) => (await rig.ok('team_task_update', stage.change(...what), { as })).task,
    stop: (name, as) => rig.ok('process_shutdown_approved', { agent_name: name }, { as }),
    pause: () => rig.team.commit('user', ({ emit }) => emit({ type: 'team-paused', pause: { cause: 'user' } })),
    resume: () => rig.team.commit('user', (change) => resume(change, rig.settings.budget)),

    /** Replies to a request, and waits until the reply is stored. */
    async answer(request, reply) {
      const replies = () => memberNamed(request.member).transcript.filter(({ kind }) => kind === 'reply').length;
      const before = replies();
      request.reply(reply);
      await rig.until(() => replies() > before);
      return request;
    },
    /** Answers the member's next request, and gives that request. */
    say: async (name, reply) => stage.answer(await model.asked(name), reply),

    /** Fails the member's requests, and lets each of the `waits` between them pass. */
    async keepFailing(name, error, waits) {
      for (const ms of waits) {
        (await model.asked(name)).fail(error);
        await clock.elapse(ms);
      }
      (await model.asked(name)).fail(error);
    },

    /** Resolves once the member's status line reads `activity`. */
    shows: (name, activity) =>
      new Promise((resolve) => {
        const check = () => stage.member(name).activity === activity && resolve();
        rig.team.onProgress(check);
        check();
      }),

    /** The message of a call that must be refused with `code`, and must change nothing. */
    async refuses(code, name, input, callOptions) {
      const changes = [];
      const watcher = rig.teams.onChange(({ events }) => changes.push(events));
      const error = await rig.refused(name, input, callOptions);
      watcher.dispose();
      expect(error.code, error.message).toBe(code);
      expect(changes).toEqual([]);
      return error.message;
    },

    async restart(changed = {}) {
      await rig.teams.close();
      return openStage({ ...options, root: rig.root, storage: rig.storage, ...changed });
    },
  };
  return stage;
}

/** A team with an outside lead. A member is a name, or the input of `spawn_teammate`. */
export async function openTeam(members = ['ann', 'bob'], options) {
  const stage = await openStage(options);
  const recruits = members.map((member) => (typeof member === 'string' ? { name: member } : member));
  await stage.ok('team_create', { team_name: 'crew', members: recruits });
  return stage;
}

/** A team whose hosted lead has been given a goal. `planning` is its first request, still in flight. */
export async function openGoal(members = ['ann', 'bob'], options) {
  const stage = await openStage(options);
  await stage.goal('the goal');
  stage.planning = await stage.asked('lead');
  for (const name of members) await stage.ok('spawn_teammate', { name });
  return stage;
}

/** A team of ann and bob, where ann has been told to go and has replied with `calls`. `ann` adds to her profile. */
export async function annCalls(calls, { ann, ...options } = {}) {
  const stage = await openTeam([{ name: 'ann', prompt: 'go', ...ann }, 'bob'], options);
  await stage.say('ann', calls);
  return stage;
}

export const contents = (messages) => messages.map(({ content }) => content);
