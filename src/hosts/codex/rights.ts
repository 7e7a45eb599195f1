// What a member may do, as Codex's sandbox and approval policy.
import { existsSync } from 'node:fs';
import type { AgentSeat, Program } from '../../engine/ports/agent';
import type { PlainPermissions } from '../../permissions/judge';
import { hidingHome, homeOf } from '../agent/sandboxed';
import type { Table } from './toml';

/**
 * Codex runs a command outside even its read-only sandbox if one of the user's rules allows it, as "don't ask again"
 * does. It never leaves a sandbox that hides a file, so this profile is the read-only one with a file hidden.
 */
export const SEALED_PROFILE = 'muster-read-only';
/** The profile that applies the limits of Muster's sandbox. */
export const SANDBOX_PROFILE = 'muster-sandbox';

export interface Rights {
  /** The same sandbox has three names: in settings, in the app-server's answers, and as a permission profile. */
  mode: string;
  type: string;
  profile: string;
  approvalPolicy: 'on-request' | 'never';
}

/**
 * Codex reads files with commands, so permissions are enforced by its sandbox. What the sandbox allows runs, and
 * anything else asks.
 */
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

export function rightsOf({ member, permissions, sandbox }: AgentSeat): Rights {
  if (member.readOnly) return { ...RIGHTS.ask, profile: SEALED_PROFILE, approvalPolicy: 'never' };
  // This profile hides files, so Codex would not leave the sandbox even if the user agreed.
  return sandbox ? { ...RIGHTS.edit, profile: SANDBOX_PROFILE, approvalPolicy: 'never' } : RIGHTS[permissions];
}

/**
 * A restricted member's turns from mail always start with Muster's rights, whatever the user has chosen in the
 * interface.
 */
export const isRestricted = ({ member, sandbox }: AgentSeat): boolean =>
  member.readOnly === true || sandbox !== undefined;

const each = (keys: string[], access: string): Record<string, string> =>
  Object.fromEntries(keys.map((key) => [key, access]));

/**
 * The folders in Codex's home that commands must read: its helper programs, its installed packages, skills and plugins.
 */
const COMMANDS_READ = ['tmp', 'packages', 'skills', 'plugins'];

/** Codex allows every port of a host, so `localhost:5432` would open all of the user's machine, the gateway too. */
const isPlainName = (host: string): boolean => /^[^:]+\.[a-z]+$/i.test(host);

/** Two files in the member's folder. Its commands must not read `token`, and must be able to read `role`. */
export interface MemberFiles {
  token: string;
  role: string;
}

/**
 * Returns the profiles by name. Both are defined for every member, because a thread that once used one cannot be
 * resumed without it.
 */
export function profilesOf(seat: AgentSeat, user: Program, { token, role }: MemberFiles): Record<string, Table> {
  const sealed = { extends: ':read-only', filesystem: { [token]: 'deny' } };
  if (!seat.sandbox) return { [SEALED_PROFILE]: sealed, [SANDBOX_PROFILE]: sealed };

  const given = { ...seat.sandbox, readable: [...seat.sandbox.readable, role] };
  const sandbox = hidingHome(given, homeOf(user, 'CODEX_HOME', '.codex'), COMMANDS_READ);
  // The token is hidden with all of the team's storage.
  const reading = { ...each(sandbox.hidden, 'deny'), ...each(sandbox.readable.filter(existsSync), 'read') };
  const writing = { ...each([...sandbox.write, sandbox.temporary], 'write'), ...each(sandbox.readOnly, 'read') };
  return {
    [SEALED_PROFILE]: { ...sealed, filesystem: reading },
    [SANDBOX_PROFILE]: {
      ...sealed,
      filesystem: { ...reading, ...writing },
      // Without a network, a command could not even call a server that it has started itself.
      network: { enabled: true, allow_local_binding: true, domains: each(sandbox.hosts.filter(isPlainName), 'allow') },
    },
  };
}
