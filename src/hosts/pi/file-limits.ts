// Runs inside pi. pi's file tools run outside the sandbox, so this applies the same limits to them as to a command.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isInside, realTarget } from '../../workspace/paths';
import type { Place } from '../agent/edited-files';
import type { ToolCall } from './extension-api';
import type { Briefing } from './messages';

/** These hold the variables and the open files of every process, pi's own among them. */
const PROCESSES = ['/proc', '/dev'];
const SEARCHING = ['grep', 'find'];
const READING = ['read', 'ls', ...SEARCHING];
const WRITING = ['edit', 'write'];

type Limits = NonNullable<Briefing['sandbox']>;

/** pi drops a leading @, reads wide spaces as plain ones, and expands ~ and file: addresses. */
export function asPiReads(cwd: string, written: string): string {
  const path = written.replace(/^@/, '').replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, ' ');
  return resolve(cwd, path.startsWith('file://') ? fileURLToPath(path) : path.replace(/^~(?=\/|$)/, homedir));
}

/** For a file that is not there, `read` tries the names that macOS gives to screenshots. */
function spellingsOf(file: string): string[] {
  const curled = (path: string): string => path.replaceAll("'", '\u2019');
  const decomposed = file.normalize('NFD');
  return [file, file.replace(/ (?=[AP]M\.)/gi, '\u202f'), decomposed, curled(file), curled(decomposed)];
}

const real = (paths: string[]): Promise<string[]> => Promise.all(paths.map((path) => realTarget(path)));

/** A search reaches all that is below its folder. */
async function hiddenPlaceReached(tool: string, file: string, limits: Limits): Promise<string | undefined> {
  const targets = await real([...new Set(spellingsOf(file))]);
  const hides = (place: string, target: string): boolean =>
    isInside(place, target) && !limits.readable.some((shown) => isInside(place, shown) && isInside(shown, target));
  return (await real([...limits.hidden, ...PROCESSES])).find((place) =>
    targets.some((target) => hides(place, target) || (SEARCHING.includes(tool) && isInside(target, place))),
  );
}

/** Returns the refusal for the model, if the sandbox would block a command that did the same. */
export async function sandboxRefusal(
  { toolName, input }: ToolCall,
  { cwd, worktree = cwd }: Place,
  limits: Limits,
): Promise<string | undefined> {
  if (![...READING, ...WRITING].includes(toolName)) return undefined;
  const file = asPiReads(cwd, typeof input.path === 'string' ? input.path : '.');
  if (WRITING.includes(toolName)) {
    const isOwn = isInside(await realTarget(worktree), await realTarget(file));
    return isOwn ? undefined : `The sandbox blocked writing ${file}, which is outside your folder.`;
  }
  const place = await hiddenPlaceReached(toolName, file, limits);
  return place && `The sandbox blocked reading ${place}, which may hold keys or tokens.`;
}
