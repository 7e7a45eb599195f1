// What a member may do, as Claude Code's permission mode, rules and sandbox.
import { join } from 'node:path';
import type { AgentSandbox, AgentSeat, Program } from '../../engine/ports/agent';
import { isInside } from '../../workspace/paths';
import { isAtLeast } from '../agent/cli';
import { hidingHome, homeOf } from '../agent/sandboxed';
import { TEAM_SERVER } from '../agent/team-server';

const READING_TOOLS = ['Read', 'Glob', 'Grep', 'WebFetch', 'WebSearch', 'ToolSearch'];
const EDITING_TOOLS = ['Edit', 'Write', 'NotebookEdit'];
const COMMAND_TOOLS = ['Bash', 'PowerShell', 'Monitor'];
/** The oldest release whose sandbox is tested. That of 2.1.273 can start no command for root. */
const OWN_SANDBOX_SINCE = '2.1.358';
/**
 * The folders in Claude Code's home that commands must read: its shell's setup, the scripts of skills and plugins, and
 * a local install.
 */
const COMMANDS_READ = ['shell-snapshots', 'skills', 'plugins', 'local'];
/** This variable is withheld, because a command could use it to send Claude Code a prompt. */
const OWN_TOKEN = 'CLAUDE_CODE_MESSAGING_TOKEN';

export interface Rights {
  options: string[];
  settings: { permissions: { allow: string[]; deny: string[] }; sandbox?: object };
  env: Record<string, string>;
}

/** `auto` allows commands by rule: the mode that bypasses permissions would also lift the guard on settings files. */
function plainRights({ member, permissions }: AgentSeat): Rights {
  const allow = [`mcp__${TEAM_SERVER}`];
  if (member.readOnly)
    return {
      options: ['--permission-mode', 'manual', '--tools', READING_TOOLS.join()],
      // A denial outranks whatever the user's own options and rules allow.
      settings: { permissions: { allow, deny: [...EDITING_TOOLS, ...COMMAND_TOOLS] } },
      env: {},
    };
  return {
    options: ['--permission-mode', permissions === 'ask' ? 'manual' : 'acceptEdits'],
    settings: { permissions: { allow: permissions === 'auto' ? [...allow, ...COMMAND_TOOLS] : allow, deny: [] } },
    env: {},
  };
}

/** A rule takes a pattern as .gitignore does, in which two slashes start an absolute path. */
const readRule = (path: string): string => `Read(/${path.replace(/[\\*?[\]]/g, '\\$&')})`;

/** Claude Code allows every port of a bare host name, so the two web ports are named. */
const withPorts = (host: string): string[] => (/:\d+$/.test(host) ? [host] : [`${host}:80`, `${host}:443`]);

function sandboxSettings(sandbox: AgentSandbox, withheld: string[]): object {
  return {
    enabled: true,
    failIfUnavailable: true,
    autoAllowBashIfSandboxed: true,
    // Otherwise any of the user's rules that matches a command would let it run outside the sandbox.
    allowUnsandboxedCommands: false,
    filesystem: {
      disabled: false,
      allowWrite: sandbox.write,
      denyWrite: sandbox.readOnly,
      denyRead: sandbox.hidden,
      allowRead: sandbox.readable,
    },
    // The list is strict because no hook reports Claude Code's question about a host, so it would wait unnoticed in the
    // terminal.
    network: { allowedDomains: sandbox.hosts.flatMap(withPorts), strictAllowlist: true, allowAllUnixSockets: false },
    credentials: { envVars: withheld.map((name) => ({ name, mode: 'deny' })) },
  };
}

/**
 * A deny rule cannot have exceptions, so a hidden place with exceptions gets none. Claude Code itself asks before it
 * reads outside its folder.
 */
const deniedReads = ({ hidden, readable, write }: AgentSandbox): string[] =>
  hidden.filter((place) => ![...readable, ...write].some((path) => isInside(place, path)));

/** Whether a sandboxed member gets Claude Code's shell, beside Muster's. */
export const hasOwnShell = async ({ sandbox, member }: AgentSeat, user: Program): Promise<boolean> =>
  sandbox !== undefined && !member.readOnly && (await isAtLeast(user, OWN_SANDBOX_SINCE));

export function rightsOf(seat: AgentSeat, user: Program, { hasShell }: { hasShell: boolean }): Rights {
  const plain = plainRights(seat);
  if (!seat.sandbox) return plain;
  const home = homeOf(user, 'CLAUDE_CONFIG_DIR', '.claude');
  const sandbox = hidingHome(seat.sandbox, home, COMMANDS_READ);
  const unreadable = [...deniedReads(sandbox), join(home, '.credentials.json')];
  const { allow, deny } = plain.settings.permissions;
  return {
    // The project's hooks, MCP servers and plugins run outside the sandbox, and a command can change what they run.
    options: [...plain.options, '--setting-sources', 'user'],
    settings: {
      permissions: {
        allow,
        deny: [...deny, 'EnterWorktree', ...(hasShell ? [] : COMMAND_TOOLS), ...unreadable.map(readRule)],
      },
      sandbox: sandboxSettings(sandbox, [...sandbox.secretsAmong(user.env), OWN_TOKEN]),
    },
    env: {
      ...sandbox.env,
      CLAUDE_CODE_TMPDIR: sandbox.temporary,
      // While a command runs, its sandbox keeps empty files in the worktree, which must be gone when the work is collected.
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
    },
  };
}
