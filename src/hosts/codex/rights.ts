// What a member may do, as Codex's sandbox and approval policy.
import type { AgentSeat } from '../../engine/ports/agent';
import type { PlainPermissions } from '../../permissions/judge';

/**
 * Codex runs a command outside even its read-only sandbox if one of the user's rules allows it, as "don't ask again"
 * does. It never leaves a sandbox that hides a file, so this profile is the read-only one with a file hidden.
 */
export const SEALED_PROFILE = 'muster-read-only';

export interface Rights {
  /** The same sandbox has three names: in settings, in the app-server's answers, and as a permission profile. */
  mode: string;
  type: string;
  profile: string;
  approvalPolicy: 'on-request' | 'never';
}

/** Codex reads files with commands, so it draws the line with a sandbox: what fits inside runs, and the rest asks. */
const RIGHTS: Record<PlainPermissions, Rights> = {
  ask: { mode: 'read-only', type: 'readOnly', profile: ':read-only', approvalPolicy: 'on-request' },
  edit: { mode: 'workspace-write', type: 'workspaceWrite', profile: ':workspace', approvalPolicy: 'on-request' },
  auto: {
    mode: 'danger-full-access',
    type: 'dangerFullAccess',
    profile: ':danger-full-access',
    approvalPolicy: 'never',
  },
};

export const rightsOf = ({ member, permissions }: AgentSeat): Rights =>
  member.readOnly ? { ...RIGHTS.ask, profile: SEALED_PROFILE, approvalPolicy: 'never' } : RIGHTS[permissions];
