// Claude Code's command line. Muster adds only options, and files in the member's folder.
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentSeat, Program } from '../../engine/ports/agent';
import { terminalNode } from '../../platform/programs';
import type { Thinking } from '../../team/model/events';
import { commandLine, ownProgram, type Runtime } from '../agent/cli';
import { promptOf } from '../agent/sandboxed';
import { TEAM_SERVER, TOOL_TIMEOUT_S } from '../agent/team-server';
import { clearLog } from './hook-log';
import { clearSlot } from './mail-slot';
import { writePlugin } from './plugin';
import aboutMail from './prompt.md?raw';
import { hasOwnShell, rightsOf } from './rights';

/** 23 days, which is about the most that a timer holds. */
const WAITER_TIMEOUT_S = 2_000_000;

/** These switch hooks or the interface off, pick another session, or would be dropped in favour of Muster's own. */
const CLASHING =
  /^(--(bare|safe-mode|print|bg|background|continue|resume|session-id|settings|append-system-prompt(-file)?)|-[pcr])(?==|$)/;

export const clashingOption = (args: string[]): string | undefined =>
  args.map((arg) => CLASHING.exec(arg)?.[0]).find(Boolean);

/** Claude Code has no effort below `low`. */
export const isEffort = (thinking: Thinking): boolean => thinking !== 'off' && thinking !== 'minimal';

/** Writes the files that the returned program reads, and removes what an earlier process left. */
export async function prepareLaunch(seat: AgentSeat, user: Program, runtime: Runtime): Promise<Program> {
  const { folder, gateway } = seat;
  const { model, thinking } = seat.member;
  clearLog(folder);
  clearSlot(folder);

  const file = async (name: string, content: string): Promise<string> => {
    await writeFile(join(folder, name), content, { mode: 0o600 });
    return join(folder, name);
  };
  const server = {
    type: 'http',
    url: `${gateway.url}/mcp`,
    headers: { Authorization: `Bearer ${gateway.token}` },
    alwaysLoad: true,
    timeout: TOOL_TIMEOUT_S * 1000,
  };
  const hook = await hookProgram(runtime, folder);
  const hasShell = await hasOwnShell(seat, user);
  const prompt = promptOf(seat, { hasShell });
  const rights = rightsOf(seat, user, { hasShell });
  const settings = { hooks: hooksOf(hook, hasShell), ...rights.settings };
  return {
    command: user.command,
    args: [
      ...user.args,
      ...['--mcp-config', await file('claude-mcp.json', JSON.stringify({ mcpServers: { [TEAM_SERVER]: server } }))],
      ...['--settings', await file('claude-settings.json', JSON.stringify(settings))],
      ...['--append-system-prompt-file', await file('claude-prompt.md', `${prompt}\n\n${aboutMail}`)],
      ...['--plugin-dir', await writePlugin(folder, { ...hook, args: [...hook.args, 'prompts'] })],
      ...rights.options,
      ...(model ? [`--model=${model.replace(/^anthropic[/:]/, '')}`] : []),
      ...(thinking ? ['--effort', isEffort(thinking) ? thinking : 'low'] : []),
      ...resumption(seat),
    ],
    env: {
      // A long `wait_agent` must stay the call that the model is waiting for.
      CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: '0',
      CLAUDE_CODE_DISABLE_TERMINAL_TITLE: '1',
      ...user.env,
      ...rights.env,
    },
  };
}

/** Claude Code exits if it is asked for a session that it has since deleted, or that belongs to another folder. */
function resumption({ notes: { session, transcript, cwd }, cwd: current }: AgentSeat): string[] {
  return session && transcript && cwd === current && existsSync(transcript) ? [`--resume=${session}`] : [];
}

/** A hook cannot be given variables of its own, and any that Claude Code had would reach the agent's commands too. */
async function hookProgram(runtime: Runtime, folder: string): Promise<Program> {
  const node = await terminalNode(runtime.node);
  const [command, ...args] = commandLine(ownProgram({ ...runtime, node }, 'claude-code-hook', [folder]));
  return { command, args, env: {} };
}

function hooksOf({ command, args }: Program, guardsShell: boolean): Record<string, unknown> {
  const record = { type: 'command', command, args: [...args, 'record'] };
  // When this hook exits with code 2, the model is shown its standard error, and a turn starts if none is running.
  const wait = {
    type: 'command',
    command,
    args: [...args, 'wait'],
    asyncRewake: true,
    timeout: WAITER_TIMEOUT_S,
    rewakeSummary: 'Mail from the team',
    rewakeMessage: 'Mail from the team:',
  };
  const step = { type: 'command', command, args: [...args, 'step'] };
  const nextStep = { ...step, timeout: WAITER_TIMEOUT_S, statusMessage: 'Waiting if Muster has paused the team' };
  const guard = { matcher: 'Bash', hooks: [{ type: 'command', command, args: [...args, 'guard'] }] };
  return {
    SessionStart: [{ hooks: [record, wait] }],
    // This hook delays the user's prompt until the member's folder is ready, and a setup can take a long time.
    UserPromptSubmit: [{ hooks: [{ ...record, timeout: WAITER_TIMEOUT_S }, wait] }],
    PreToolUse: [{ hooks: [{ ...record, async: true }] }, ...(guardsShell ? [guard] : [])],
    PostToolBatch: [{ hooks: [nextStep] }],
    Stop: [{ hooks: [record, step] }],
    StopFailure: [{ hooks: [record] }],
    // The `wait` hook exits when it delivers mail. This starts a new one in case that mail never became a prompt.
    Notification: [{ matcher: 'idle_prompt', hooks: [wait] }],
  };
}
