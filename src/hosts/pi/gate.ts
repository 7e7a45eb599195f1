// Runs inside pi, which never asks for approval by itself. It enforces the user's rules and read-only mode on every
// tool call.
import { isAllowed, suggestPrefixes } from '../../permissions/allow-list';
import { approvalScopeOf } from '../../permissions/approval-scope';
import { judgeCommand } from '../../permissions/judge';
import { realTarget } from '../../workspace/paths';
import { judgeFiles, type Place } from '../agent/edited-files';
import type { Block, Context, ToolCall, ToolInfo } from './extension-api';
import { asPiReads, sandboxRefusal } from './file-limits';
import type { Briefing } from './messages';
import type { CurrentRules, Rules } from './rules';

/** The calls that `codemode` makes pass the gate one by one. */
const HARMLESS = new Set(['read', 'grep', 'find', 'ls', 'tool_search', 'codemode']);

interface Question {
  title: string;
  subject: string;
  /** Absent if the user need not be asked. */
  reason: string | undefined;
  /** What Always Allow would store. Absent if no prefix can stand for the call. */
  prefixes?: string[];
}

async function judgeLine(
  { permissions, allowedCommands }: Rules,
  cwd: string,
  line: string,
): Promise<Pick<Question, 'reason' | 'prefixes'>> {
  const reason = judgeCommand(permissions, 'bash');
  const folder = await realTarget(cwd);
  if (reason === undefined || !(await approvalScopeOf(folder, folder, line))) return { reason };
  if (isAllowed(line, allowedCommands)) return { reason: undefined };
  return { reason, prefixes: suggestPrefixes(line, allowedCommands) };
}

async function questionFor({ toolName, input }: ToolCall, rules: Rules, place: Place): Promise<Question> {
  const { permissions } = rules;
  if (toolName === 'edit' || toolName === 'write') {
    const subject = String(input.path);
    return {
      title: 'Change this file?',
      subject,
      reason: await judgeFiles(permissions, place, [asPiReads(place.cwd, subject)]),
    };
  }
  if (toolName === 'bash' || toolName === 'powershell') {
    const subject = String(input.command);
    const verdict =
      toolName === 'bash'
        ? await judgeLine(rules, place.cwd, subject)
        : { reason: judgeCommand(permissions, 'PowerShell') };
    return { title: 'Run this command?', subject, ...verdict };
  }
  const reason = permissions === 'auto' ? undefined : 'This tool is not marked as read-only.';
  return { title: `Call ${toolName}?`, subject: JSON.stringify(input), reason };
}

/** Control characters could redraw the dialog, or reorder what it shows. */
const visible = (text: string): string =>
  text.replace(/(?!\n)[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16) ?? ''}}`);

export async function gate(
  call: ToolCall,
  tool: ToolInfo | undefined,
  { readOnly, worktree, sandbox }: Briefing,
  { cwd, ui, signal }: Context,
  current: Pick<CurrentRules, 'read' | 'allow'>,
): Promise<Block | undefined> {
  const refusal = sandbox && (await sandboxRefusal(call, { cwd, worktree }, sandbox));
  if (refusal) return { block: true, reason: refusal };
  if (HARMLESS.has(call.toolName) || tool?.annotations?.readOnlyHint === true) return undefined;
  if (readOnly) return { block: true, reason: `You are read-only, so you may not call ${call.toolName}.` };
  const { title, subject, reason, prefixes } = await questionFor(call, await current.read(), { cwd, worktree });
  if (reason === undefined) return undefined;
  const always = prefixes && visible(`Always allow in this workspace: ${prefixes.join(', ')}`);
  const question = `${title}\n\n${subject}\n\n${reason}`;
  // "No" is listed first. The dialog takes the keyboard, and an Enter meant for a half-typed line must not approve the
  // call.
  const ask = (text: string, more: string[]): Promise<string | undefined> =>
    ui.select(visible(text), ['No', 'Yes', ...more], { signal, blockedKind: 'permission' });
  let answer = await ask(question, always ? [always] : []);
  if (prefixes && answer === always) {
    answer = await current.allow(prefixes).then(
      () => 'Yes',
      () => ask(`${question}\n\nMuster could not store your answer, so it can only be allowed once.`, []),
    );
  }
  if (answer === 'Yes') return undefined;
  return { block: true, reason: 'The user did not approve this. Do not try to reach the same end in another way.' };
}
