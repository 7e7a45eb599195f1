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

/**
 * Muster makes /proc/sys read-only in its own sandbox, but cannot do so in an agent's. This tells the user when the
 * member is first launched.
 */
export async function warnIfRoot({ team, member, driver }: MemberContext): Promise<void> {
  const isRoot = system.sandbox === 'bubblewrap' && process.geteuid?.() === 0;
  if (!isRoot || !driver.hasOwnSandbox || isLaunchedInSandbox(member)) return;
  const warning =
    `${member.name} runs as root, and the sandbox of ${driver.title} lets root write the kernel's settings, which is a way out of it. ` +
    'Run Muster as an ordinary user, or use the host "model" or "pi".';
  await team.commit(MUSTER, (change) => notify(change, USER, 'quiet', warning));
}

/** Pass `temporary` for an agent that is already running, so that it keeps its temporary folder. */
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
    // The whole of `.git` is read-only, because some agents' sandboxes let a command rename a folder and create it
    // again.
    readOnly: [join(await realpath(worktree), '.git')],
    hosts: allowed.hosts,
    // The path must be short. Otherwise Claude Code ignores it, and uses a folder that all of its sessions share.
    temporary: temporary ?? (await realpath(await mkdtemp('/tmp/muster-'))),
    secretsAmong: (more) =>
      withoutSecrets({ ...process.env, ...more }, allowed.variables).withheld.filter((name) =>
        /^[a-z_]\w*$/i.test(name),
      ),
  };
}
