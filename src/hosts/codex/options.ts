// A member, in the terms of Codex's settings and command line.
import type { AgentMember, AgentSeat } from '../../engine/ports/agent';
import { TEAM_SERVER, TOOL_TIMEOUT_S } from '../agent/team-server';
import { GATEWAY_TOKEN, SERVER_TOKEN } from './launch';
import { rightsOf, SEALED_PROFILE } from './rights';

/** The models that Codex lists take nothing below `low`. */
export const effortOf = ({ thinking }: AgentMember): string | undefined =>
  thinking === 'off' || thinking === 'minimal' ? 'low' : thinking;

/** Codex names its own provider's models without a prefix. Other providers' ids may well hold a slash. */
export const modelOf = ({ model }: AgentMember): string | undefined => model?.replace(/^openai\//, '');

type Settings = Record<string, string | number | boolean | string[] | undefined>;

/** JSON is TOML for these values, but for DEL and lone surrogates. */
const toml = (value: Settings[string]): string =>
  JSON.stringify(typeof value === 'string' ? value.toWellFormed() : value).replaceAll('\x7f', '\\u007f');

const overrides = (settings: Settings): string[] =>
  Object.entries(settings).flatMap(([key, value]) => (value === undefined ? [] : ['-c', `${key}=${toml(value)}`]));

function rightsSettings(seat: AgentSeat): Settings {
  const { mode, approvalPolicy } = rightsOf(seat);
  return { sandbox_mode: mode, approval_policy: approvalPolicy, approvals_reviewer: 'user' };
}

const modelSettings = ({ member }: AgentSeat): Settings => ({
  model: modelOf(member),
  model_reasoning_effort: effortOf(member),
});

export function serverArgs(seat: AgentSeat, instructions: string, token: { file: string; digest: string }): string[] {
  const team = `mcp_servers.${TEAM_SERVER}`;
  return [
    'app-server',
    ...['--listen', 'ws://127.0.0.1:0', '--ws-auth', 'capability-token', '--ws-token-sha256', token.digest],
    ...overrides({
      ...rightsSettings(seat),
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
    // Defined for every member, since a thread that once had it cannot be resumed without.
    ...['-c', `permissions.${SEALED_PROFILE}={extends=":read-only",filesystem={${toml(token.file)}="deny"}}`],
  ];
}

export function terminalArgs(seat: AgentSeat, address: string, resumed: string | undefined): string[] {
  return [
    // For a new thread the interface sends its own settings, which win. With `resume` it refuses to be given rights.
    ...(resumed === undefined ? overrides({ ...rightsSettings(seat), ...modelSettings(seat) }) : ['resume', resumed]),
    // Without --cd, a remote interface does not ask whether the folder is trusted.
    ...['--cd', seat.cwd, '--remote', address, '--remote-auth-token-env', SERVER_TOKEN],
  ];
}
