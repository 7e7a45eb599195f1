// Converts a member's profile to Codex's settings and command line.
import type { AgentMember, AgentSeat, Program } from '../../engine/ports/agent';
import { TEAM_SERVER, TOOL_TIMEOUT_S } from '../agent/team-server';
import { GATEWAY_TOKEN, SERVER_TOKEN } from './launch';
import { rightsOf } from './rights';
import { overrides, type Table } from './toml';

/** The models that Codex lists take nothing below `low`. */
export const effortOf = ({ thinking }: AgentMember): string | undefined =>
  thinking === 'off' || thinking === 'minimal' ? 'low' : thinking;

/** Codex names its own provider's models without a prefix. Other providers' ids may well hold a slash. */
export const modelOf = ({ model }: AgentMember): string | undefined => model?.replace(/^openai\//, '');

/**
 * A sandboxed member's project is marked untrusted, so that Codex does not load its settings, hooks or MCP servers,
 * which would run outside the sandbox.
 */
function rightsSettings(seat: AgentSeat): Table {
  const { mode, profile, approvalPolicy } = rightsOf(seat);
  const approvals = { approval_policy: approvalPolicy, approvals_reviewer: 'user' };
  if (!seat.sandbox) return { sandbox_mode: mode, ...approvals };
  const untrusted = { trust_level: 'untrusted' };
  const projects = { [seat.worktree ?? seat.cwd]: untrusted, [seat.cwd]: untrusted };
  return { default_permissions: profile, projects, ...approvals };
}

function sandboxSettings({ sandbox }: AgentSeat, env: Program['env']): Table {
  if (!sandbox) return {};
  const emptied = Object.fromEntries(sandbox.secretsAmong(env).map((name) => [name, '']));
  return {
    // Without the proxy, a profile that enables the network would allow every host.
    'features.network_proxy': true,
    // A snapshot would write the values of the environment variables to a file.
    'features.shell_snapshot': false,
    'shell_environment_policy.set': { ...emptied, ...sandbox.env, TMPDIR: sandbox.temporary },
  };
}

const modelSettings = ({ member }: AgentSeat): Table => ({
  model: modelOf(member),
  model_reasoning_effort: effortOf(member),
});

interface Server {
  instructions: string;
  tokenDigest: string;
  profiles: Table;
}

export function serverArgs(seat: AgentSeat, user: Program, { instructions, tokenDigest, profiles }: Server): string[] {
  const team = `mcp_servers.${TEAM_SERVER}`;
  return [
    'app-server',
    ...['--listen', 'ws://127.0.0.1:0', '--ws-auth', 'capability-token', '--ws-token-sha256', tokenDigest],
    ...overrides({
      permissions: profiles,
      ...rightsSettings(seat),
      ...sandboxSettings(seat, user.env),
      ...modelSettings(seat),
      developer_instructions: instructions,
      [`${team}.url`]: `${seat.gateway.url}/mcp`,
      [`${team}.bearer_token_env_var`]: GATEWAY_TOKEN,
      [`${team}.default_tools_approval_mode`]: 'approve',
      [`${team}.tool_timeout_sec`]: TOOL_TIMEOUT_S,
      // Otherwise the first request may go out without the team's tools.
      [`${team}.required`]: true,
      // Otherwise newer models must search for them, or call them from a script.
      [`${team}.omit_tools_from`]: ['deferred', 'code_mode'],
      [`shell_environment_policy.set.${GATEWAY_TOKEN}`]: '',
    }),
  ];
}

export function terminalArgs(seat: AgentSeat, profiles: Table, address: string, resumed: string | undefined): string[] {
  const settings = { permissions: profiles, ...rightsSettings(seat), ...modelSettings(seat) };
  return [
    // For a new thread the interface sends its own settings, which win. With `resume` it refuses to be given rights.
    ...(resumed === undefined ? overrides(settings) : ['resume', resumed]),
    // Without --cd, a remote interface does not ask whether the folder is trusted.
    ...['--cd', seat.cwd, '--remote', address, '--remote-auth-token-env', SERVER_TOKEN],
  ];
}
