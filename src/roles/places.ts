// Where people keep role files and templates.
import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Workspace } from '../workspace/workspace';

export type Format = 'copilot' | 'claude-code' | 'pi' | 'pi-teams' | 'template';

export const kindOf = (format: Format): 'role' | 'template' =>
  format === 'template' || format === 'pi-teams' ? 'template' : 'role';

export const TEMPLATE_FOLDER = '.muster/teams';

const IN_BOTH: [path: string, format: Format][] = [
  ['.github/agents', 'copilot'],
  ['.github/chatmodes', 'copilot'],
  ['.claude/agents', 'claude-code'],
  ['.pi/agents', 'pi'],
  [TEMPLATE_FOLDER, 'template'],
  ['.pi/teams.yaml', 'pi-teams'],
  ['.pi/agents/teams.yaml', 'pi-teams'],
];

const AT_HOME: typeof IN_BOTH = [
  ['.copilot/agents', 'copilot'],
  ['.pi/agent/agents', 'pi'],
  ['.pi/agent/teams.yaml', 'pi-teams'],
];

/** The depth is limited because symbolic links can form a cycle. */
const MAX_DEPTH = 5;

export interface Place {
  /** Absolute. */
  path: string;
  /** The path for display, relative to the workspace folder or starting with `~`. */
  file: string;
  format: Format;
}

/** Lists the places in order of precedence. */
export const placesOf = ({ root, home }: Pick<Workspace, 'root' | 'home'>): Place[] => [
  ...(root && root !== home ? IN_BOTH : []).map(([file, format]) => ({ path: join(root, file), file, format })),
  ...[...IN_BOTH, ...AT_HOME].map(([file, format]) => ({ path: join(home, file), file: `~/${file}`, format })),
];

function isOfFormat({ path, format }: Place): boolean {
  const name = basename(path).toLowerCase();
  if (kindOf(format) === 'template') return /\.(ya?ml|json)$/.test(name);
  return name.endsWith('.md') && name !== 'readme.md';
}

/** Hidden files are left out: editors and macOS put their own beside a file. */
export async function filesAt(place: Place, depth = 0): Promise<Place[]> {
  const stats = await stat(place.path).catch(() => undefined);
  if (!stats?.isDirectory()) return stats?.isFile() && isOfFormat(place) ? [place] : [];
  const names = depth < MAX_DEPTH ? await readdir(place.path).catch(() => []) : [];
  const inner = names
    .filter((name) => !name.startsWith('.'))
    .sort()
    .map((name) => filesAt({ ...place, path: join(place.path, name), file: `${place.file}/${name}` }, depth + 1));
  return (await Promise.all(inner)).flat();
}

export const stemOf = ({ path }: Pick<Place, 'path'>): string =>
  basename(path).replace(/((\.agent|\.chatmode)?\.md|\.ya?ml|\.json)$/i, '');
