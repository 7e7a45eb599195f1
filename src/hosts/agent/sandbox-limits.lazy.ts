// The limits of Muster's sandbox for one member, as a driver needs them for the agent's own sandbox and tools.
import { mkdtemp, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentSandbox } from '../../engine/ports/agent';
import { withoutSecrets } from '../../sandbox/secrets';
import { mayWrite } from '../../team/members/write-access';
import type { MemberContext } from './member-context';

/** An agent that is running has its `temporary` folder already. */
export async function limitsOf(
  { team, member, around }: MemberContext,
  worktree: string,
  temporary: string | undefined,
): Promise<AgentSandbox> {
  const allowed = team.settings().sandbox;
  const writable = mayWrite(member.profile);
  const layout = await around.env.sandboxes.layout({ worktree, writable, caches: 'members', allowed });
  return {
    ...layout,
    // All of it, since not every agent's sandbox keeps a folder from being renamed and made anew.
    readOnly: [join(await realpath(worktree), '.git')],
    hosts: allowed.hosts,
    // Claude Code passes over one with a long path, for the one that all of its sessions share.
    temporary: temporary ?? (await realpath(await mkdtemp('/tmp/muster-'))),
    secretsAmong: (more) =>
      withoutSecrets({ ...process.env, ...more }, allowed.variables).withheld.filter((name) =>
        /^[a-z_]\w*$/i.test(name),
      ),
  };
}
