// The host of members that are agents outside Muster. Each kind of agent plugs a driver into it.
import type { AgentDriver } from '../../engine/ports/agent';
import type { Host } from '../../engine/ports/host';
import { ExpectedError } from '../../expected-error';
import type { TeamForMembers } from '../../engine/ports/team-for-members';
import { notify } from '../../team/mail/mailbox';
import { LEAD, MUSTER, USER } from '../../team/model/names';
import { thinking } from '../../team/model/events';
import { messageOf, Refusal } from '../../team/model/refusal';
import type { Member } from '../../team/model/state';
import type { Surroundings } from './member-context';
import { AgentMemberSession } from './session';

export type { Surroundings };

export function agentHost(driver: AgentDriver, surroundings: Surroundings): Host {
  const sessions = new WeakMap<Member, AgentMemberSession>();
  /** The warning from the latest check before a spawn. The user is told once in each team. */
  let warning: string | undefined;
  const warned = new WeakSet<TeamForMembers>();
  function warn(team: TeamForMembers): void {
    const text = warning;
    if (text === undefined || warned.has(team) || team.state.archived) return;
    warned.add(team);
    team.commit(MUSTER, (change) => notify(change, USER, 'quiet', text)).catch(team.logError);
  }
  const { root } = surroundings.env.workspace;
  return {
    title: driver.title,
    isResident: true,
    isInstalled: () => driver.isInstalled(),
    check: () => driver.check(),
    async completeProfile(profile) {
      try {
        if (profile.mustPlan) {
          throw new ExpectedError(
            `Muster cannot make ${driver.title} wait for a plan to be approved. Use the host "model", or make the member read-only.`,
          );
        }
        const readiness = await driver.check();
        if (!readiness.ready) throw new ExpectedError(readiness.problem);
        ({ warning } = readiness);
        const { thinkingApplied } = driver.admit(profile);
        if (profile.model !== undefined) await driver.checkModel?.(profile.model, root);
        return { ...profile, thinkingApplied: profile.thinking && thinkingApplied };
      } catch (error) {
        throw new Refusal('HOST_UNAVAILABLE', messageOf(error));
      }
    },
    choices: async () => ({
      models: (await driver.models?.(root)) ?? [],
      thinkingLevels: thinking.options.filter((level) => driver.admit({ name: LEAD, thinking: level }).thinkingApplied),
    }),
    start(team, member) {
      warn(team);
      const session = new AgentMemberSession({ team, member, driver, around: surroundings }, sessions.get(member));
      sessions.set(member, session);
      return session;
    },
    reveal: async (member) => (await sessions.get(member)?.reveal()) ?? false,
  };
}
