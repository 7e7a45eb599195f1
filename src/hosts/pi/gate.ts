// Inside pi, which asks before nothing: makes muster.permissions and a member's being read-only hold for every tool call.
import { judgeCommand, type Permissions } from '../../permissions/judge';
import { judgeFiles, outsideFolder } from '../agent/edited-files';
import type { Block, Context, ToolCall, ToolInfo } from './extension-api';
import type { Briefing } from './messages';

/** The calls that `codemode` makes pass the gate one by one. */
const HARMLESS = new Set(['read', 'grep', 'find', 'ls', 'tool_search', 'codemode']);

interface Question {
  title: string;
  subject: string;
  /** Absent if the user need not be asked. */
  reason: string | undefined;
}

async function judgePath(permissions: Permissions, cwd: string, written: string): Promise<string | undefined> {
  // pi drops a leading @, reads wide spaces as plain ones, and expands ~ and file: addresses.
  const path = written.replace(/^@/, '').replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, ' ');
  if (permissions !== 'auto' && /^(~|file:)/.test(path)) return outsideFolder(path);
  return judgeFiles(permissions, cwd, [path]);
}

async function questionFor({ toolName, input }: ToolCall, permissions: Permissions, cwd: string): Promise<Question> {
  if (toolName === 'edit' || toolName === 'write') {
    const subject = String(input.path);
    return { title: 'Change this file?', subject, reason: await judgePath(permissions, cwd, subject) };
  }
  if (toolName === 'bash' || toolName === 'powershell') {
    const reason = judgeCommand(permissions, toolName === 'bash' ? 'bash' : 'PowerShell');
    return { title: 'Run this command?', subject: String(input.command), reason };
  }
  const reason = permissions === 'auto' ? undefined : 'The tool does not say that it only reads.';
  return { title: `Call ${toolName}?`, subject: JSON.stringify(input), reason };
}

/** Control characters could redraw the dialog, or reorder what it shows. */
const visible = (text: string): string =>
  text.replace(/(?!\n)[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16) ?? ''}}`);

export async function gate(
  call: ToolCall,
  tool: ToolInfo | undefined,
  { permissions, readOnly }: Briefing,
  { cwd, ui, signal }: Context,
): Promise<Block | undefined> {
  if (HARMLESS.has(call.toolName) || tool?.annotations?.readOnlyHint === true) return undefined;
  if (readOnly) return { block: true, reason: `You are read-only, so you may not call ${call.toolName}.` };
  const { title, subject, reason } = await questionFor(call, permissions, cwd);
  if (reason === undefined) return undefined;
  // No comes first: the dialog takes the keyboard, and an Enter meant for a half-typed line must not approve.
  const answer = await ui.select(visible(`${title}\n\n${subject}\n\n${reason}`), ['No', 'Yes'], {
    signal,
    blockedKind: 'permission',
  });
  if (answer === 'Yes') return undefined;
  return { block: true, reason: 'The user did not approve this. Do not try to reach the same end in another way.' };
}
