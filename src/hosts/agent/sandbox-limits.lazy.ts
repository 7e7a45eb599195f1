// The limits of Muster's sandbox for one member, as a driver needs them for the agent's own sandbox and tools.
import { mkdtemp, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentSandbox } from '../../engine/ports/agent';
import { system } from '../../platform/traits';
import { withoutSecrets } from '../../sandbox/secrets';
import { notify } from '../../team/mail/mailbox';
import { mayWrite } from '../../team/members/write-access';
import { MUSTER, USER } from '../../team/model/names';
import { isLaunchedInSandbox } from './launch-rights';
import type { MemberContext } from './member-context';

/** Muster closes /proc/sys in its own sandbox, and cannot in an agent's. The user is told at the member's first launch. */
export async function warnIfRoot({ team, member, driver }: MemberContext): Promise<void> {
  const isRoot = system.sandbox === 'bubblewrap' && process.geteuid?.() === 0;
  if (!isRoot || !driver.hasOwnSandbox || isLaunchedInSandbox(member)) return;
  const warning =
    `${member.name} runs as root, and the sandbox of ${driver.title} lets root write the kernel's settings, which is a way out of it. ` +
    'Run Muster as an ordinary user, or use the host "model" or "pi".';
  await team.commit(MUSTER, (change) => notify(change, USER, 'quiet', warning));
}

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
