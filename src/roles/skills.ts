// Skills: folders with a SKILL.md, as Copilot, Claude Code and Codex keep them. A member is told what each is for, and
// reads one when it needs it.
import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { excerpt } from '../team/model/text';
import { locate, realTarget } from '../workspace/paths';
import { loadText } from '../workspace/text-file';
import type { Workspace } from '../workspace/workspace';
import { splitRoleFile } from './header';
import { proseOf, textOf } from './values';

const MAX_SKILLS = 40;
const DESCRIPTION_LENGTH = 300;

const IN_PROJECT = ['.agents/skills', '.claude/skills', '.github/skills'];
const AT_HOME = ['.agents/skills', '.claude/skills', '.copilot/skills'];
const FIELDS = ['name', 'description', 'license', 'metadata', 'allowedtools', 'disablemodelinvocation'];

export interface SkillFolder {
  name: string;
  /** From the workspace folder, or from `~`. */
  shown: string;
  /** Its real path. */
  folder: string;
}

/**
 * Lists the project's skills first. A symbolic link in the project is followed only if it stays inside the project.
 * Links in the user's home are always followed.
 */
export async function skillFolders({ root, home }: Pick<Workspace, 'root' | 'home'>): Promise<SkillFolder[]> {
  async function under(base: string, place: string, isAtHome: boolean): Promise<SkillFolder[]> {
    const found: SkillFolder[] = [];
    for (const name of (await readdir(join(base, place)).catch(() => [])).sort()) {
      const path = `${place}/${name}`;
      const real = isAtHome ? realTarget(join(base, path)) : locate(base, '', path).then(({ file }) => file);
      const folder = await real.catch(() => undefined);
      if (folder) found.push({ name, shown: isAtHome ? `~/${path}` : path, folder });
    }
    return found;
  }
  const places = [
    ...IN_PROJECT.map((place) => under(root, place, false)),
    ...AT_HOME.map((place) => under(home, place, true)),
  ];
  return (await Promise.all(places)).flat();
}

/** Returns `undefined` for a skill that has no description, or that only the user may start. */
async function descriptionOf({ editor }: Workspace, { folder }: SkillFolder): Promise<string | undefined> {
  const file = await loadText(editor, await locate(folder, '', 'SKILL.md'));
  const { header } = splitRoleFile(file?.text ?? '', FIELDS);
  const [description, manual] = [header.get('description'), header.get('disablemodelinvocation')];
  if (!description) return undefined;
  const yaml = await import('./yaml.lazy');
  return manual && textOf(yaml, manual) === 'true'
    ? undefined
    : excerpt(proseOf(yaml, description), DESCRIPTION_LENGTH);
}

/** For the briefing of a member that works in `cwd`. Of skills with one name, the first counts. */
export async function skillLines(workspace: Workspace, cwd = ''): Promise<string[]> {
  const lines = new Map<string, string>();
  for (const skill of await skillFolders(workspace)) {
    if (lines.size === MAX_SKILLS) break;
    const description = !lines.has(skill.name) && (await descriptionOf(workspace, skill).catch(() => undefined));
    const path = skill.shown.startsWith('~') ? skill.shown : posix.relative(`/${cwd}`, `/${skill.shown}`);
    if (description) lines.set(skill.name, `- ${path}/SKILL.md: ${description}`);
  }
  return lines.size > 0
    ? ['Skills. Before work that one of these is for, read its file and follow it:', ...lines.values()]
    : [];
}
