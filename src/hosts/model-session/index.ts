// The host of members that are language-model sessions inside the extension host.
import { type } from 'node:os';
import type { Environment } from '../../engine/ports/environment';
import type { Host, Session } from '../../engine/ports/host';
import type { TeamForMembers } from '../../engine/ports/team-for-members';
import { NO_MODEL, resolveModel } from '../../engine/profiles/model-choice';
import { Refusal } from '../../team/model/refusal';
import type { Toolbox } from '../../tools/toolbox';
import callOrder from '../briefing/prompts/call-order.md?raw';
import type { SessionContext } from './exchange';
import { RequestLimiter } from './request-limiter';
import { sendTaskFiles } from './task-files';
import { Turn } from './turn';

export function modelSessionHost(env: Environment, toolbox: Toolbox): Host {
  const { shell } = env.workspace;
  const machine = `You are on ${type()}, and commands run in ${shell.name}. Paths are relative to your folder. ${callOrder.trim()}`;
  const limiters = new WeakMap<TeamForMembers, RequestLimiter>();
  return {
    title: 'Model session',
    isResident: false,
    isInstalled: () => true,
    check: async () => ((await env.models.list()).length > 0 ? { ready: true } : { ready: false, problem: NO_MODEL }),
    async completeProfile(profile) {
      const written = profile.model ?? (await env.fallbackModel());
      if (written === undefined) throw new Refusal('MODEL_UNAVAILABLE', NO_MODEL);
      const [{ ref, thinkingLevels }] = await resolveModel(env, written);
      return { ...profile, model: ref, thinkingApplied: profile.thinking && thinkingLevels.includes(profile.thinking) };
    },
    start(team, member) {
      const limiter = limiters.get(team) ?? new RequestLimiter(env, team.closed);
      limiters.set(team, limiter);
      return modelSession({ team, member, env, toolbox, limiter, machine });
    },
  };
}

function modelSession(context: SessionContext): Session {
  let running: { turn: Turn; done: Promise<void> } | undefined;
  let isStopped = false;

  function deliver(): void {
    if (running || isStopped) return;
    const turn = new Turn(context);
    if (!turn.canGoOn) return;
    const done = sendTaskFiles(context, turn.signal)
      .catch(context.team.logError)
      .then(() => turn.run())
      .catch(context.team.logError)
      .then(() => {
        running = undefined;
        deliver();
      });
    running = { turn, done };
  }

  return {
    deliver,
    interrupt() {
      if (running && !running.turn.isOpen) running.turn.abort();
      return Promise.resolve();
    },
    async stop() {
      isStopped = true;
      // Only a command or an edit that has begun is worth waiting for.
      if (!context.member.openCalls[0]?.started) running?.turn.abort();
      await running?.done;
    },
  };
}
