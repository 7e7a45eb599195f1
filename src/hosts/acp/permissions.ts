// Answers an agent's permission requests: by Muster's own rules where they decide, and otherwise by asking the user.
import { resolve } from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { AgentSeat } from '../../engine/ports/agent';
import { judgeCommand, type Permissions } from '../../permissions/judge';
import { approvalScopeOf } from '../../permissions/approval-scope';
import { system } from '../../platform/traits';
import { isInside, realTarget, relativePath } from '../../workspace/paths';
import { judgeFiles } from '../agent/edited-files';
import { TEAM_SERVER, TEAM_TOOL_PREFIX } from '../agent/team-server';
import { detailOf, diffOf, lineOf, pathsOf, titleOf, updated } from './tool-call';

const EDITING: ToolCallUpdate['kind'][] = ['edit', 'delete', 'move'];
const READING: ToolCallUpdate['kind'][] = ['read', 'search', 'fetch'];

/**
 * Reads only the fields that the agent fills in from the tool that it is about to run. A model chooses a call's input,
 * and through that its title and even its id. So what an earlier call with the same id said is not trusted either.
 */
const teamTool = z.union([
  z.object({ name: z.string().startsWith(TEAM_TOOL_PREFIX) }),
  z.object({ _meta: z.object({ 'gemini-cli': z.object({ mcp: z.object({ server_name: z.literal(TEAM_SERVER) }) }) }) }),
]);

/** `announced` is what the agent has said of the call before. A request need not repeat it. */
export async function mayRun(
  seat: AgentSeat,
  request: ToolCallUpdate,
  announced: ToolCallUpdate | undefined,
): Promise<boolean> {
  if (teamTool.safeParse(request).success) return true;
  if (seat.member.readOnly && !READING.includes(request.kind)) return false;

  const call = updated(announced, request);
  const isEdit = EDITING.includes(request.kind);
  const files = pathsOf(call).map((path) => resolve(seat.cwd, path));
  const { permissions } = seat.rules();
  const reason = isEdit ? await judgeFiles(permissions, seat, files) : judgeOther(permissions, call);
  if (reason === undefined) return true;

  const names = files.map((file) => (isInside(seat.cwd, file) ? relativePath(seat.cwd, file) : file));
  const subject = isEdit && names.length > 0 ? names.join(', ') : titleOf(call);
  const line = system.hasPosixTools ? lineOf(call) : undefined;
  const folder = await realTarget(seat.cwd);
  const reach = line === undefined ? undefined : await approvalScopeOf(folder, folder, line);
  return seat.ask({
    kind: isEdit ? 'edit' : 'command',
    subject,
    reason,
    detail: detailOf(call),
    diff: diffOf(call),
    reach,
  });
}

function judgeOther(permissions: Permissions, { kind }: ToolCallUpdate): string | undefined {
  if (kind === 'execute') return judgeCommand(permissions, 'bash');
  return permissions === 'auto' ? undefined : 'The agent asks before it does this.';
}
