// The rights that an agent was launched with. They cannot change while its process runs, so they are stored in its
// notes.
import * as z from 'zod';
import type { AgentSandbox } from '../../engine/ports/agent';
import type { Settings } from '../../engine/ports/settings';
import { isStricter, withoutSandbox } from '../../permissions/judge';
import type { Member } from '../../team/model/state';
import { parseJson } from './parse-json';

const PERMISSIONS = 'muster.permissions';
const SANDBOXED = 'muster.sandboxed';
const TEMPORARY = 'muster.temporary';
/** The note that lists what the agent's sandbox allows beyond the defaults. */
const ALLOWANCES = 'muster.allowances';

const allowancesOf = ({ sandbox }: Settings): string[] =>
  (['write', 'read', 'hosts', 'variables'] as const).flatMap((kind) =>
    sandbox[kind].map((target) => `${kind} ${target}`),
  );

export const launchNotes = (settings: Settings, sandbox: AgentSandbox | undefined): Record<string, string> => ({
  [PERMISSIONS]: sandbox ? 'sandbox' : withoutSandbox(settings.permissions),
  [SANDBOXED]: String(sandbox !== undefined),
  [ALLOWANCES]: JSON.stringify(sandbox ? allowancesOf(settings) : []),
  [TEMPORARY]: sandbox?.temporary ?? '',
});

export const isLaunchedInSandbox = ({ notes }: Member): boolean => notes[SANDBOXED] === 'true';

export const temporaryFolderOf = ({ notes }: Member): string | undefined => notes[TEMPORARY];

/** Whether the agent was launched with more rights than the user now allows. */
export function hasExcessRights({ notes }: Member, settings: Settings): boolean {
  const allowed = allowancesOf(settings);
  const given = parseJson(z.array(z.string()), notes[ALLOWANCES] ?? '') ?? [];
  return isStricter(settings.permissions, notes[PERMISSIONS]) || given.some((one) => !allowed.includes(one));
}
