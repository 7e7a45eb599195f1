// What a briefing takes from outside the team's state.
import type { Environment } from '../../engine/ports/environment';
import type { Host } from '../../engine/ports/host';
import { loadCatalog, shippedTemplates } from '../../roles/catalog';
import { projectInstructions, type ProjectInstructions } from '../../roles/project-instructions';
import type { ProjectCommands } from '../../team/merging/events';
import { excerpt } from '../../team/model/text';
import { LEAD } from '../../team/model/names';
import type { Member } from '../../team/model/state';

const NAMES_SHOWN = 30;
const MAX_INSTRUCTION_BYTES = 32 * 1024;
const INSTRUCTION_SHARE = 0.15;

export interface Background {
  project?: ProjectInstructions;
  commands?: ProjectCommands;
  /** For the lead: the hosts, roles and templates that it can staff a team with. */
  staffing: string[];
}

function listed(title: string, all: { name: string }[]): string[] {
  const names = all.slice(0, NAMES_SHOWN).map(({ name }) => excerpt(name, 64));
  return all.length > 0 ? [`${title}: ${names.join(', ')}${all.length > NAMES_SHOWN ? ' and more' : ''}.`] : [];
}

async function staffingOf({ workspace }: Pick<Environment, 'workspace'>, hosts: [string, Host][]): Promise<string[]> {
  const catalog = await loadCatalog(workspace);
  const names = hosts.map(([name, { title }]) => `${name} (${title})`);
  return [
    `Installed hosts for teammates: ${names.join(', ')}. Name a host only when the user asks for that agent.`,
    ...listed('Role files, for `role`', catalog.roles),
    ...listed('Team templates, for `template`', [...catalog.templates, ...(await shippedTemplates(catalog))]),
  ];
}

export async function backgroundOf(
  env: Pick<Environment, 'workspace' | 'settings'>,
  { name }: Member,
  hosts: [string, Host][],
): Promise<Background> {
  const [project, staffing] = await Promise.all([
    projectInstructions(env.workspace),
    name === LEAD ? staffingOf(env, hosts) : [],
  ]);
  return { project, commands: env.settings().projectCommands, staffing };
}

/**
 * `room` is undefined for an agent CLI. Most of those read such a file by themselves, so they are only told its name.
 */
export function projectText({ file, text }: ProjectInstructions, room: number | undefined): string {
  if (room === undefined) return `The project's instructions are in ${file}. Read them first, unless you have them.`;
  const most = Math.floor(Math.min(MAX_INSTRUCTION_BYTES, room * INSTRUCTION_SHARE));
  const start = Buffer.from(text).toString('utf8', 0, most);
  return `## The project's instructions, from ${file}\n\n${start}${start.length < text.length ? `\n[Cut here. Read ${file} for the rest.]` : ''}`;
}
